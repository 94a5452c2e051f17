# Indonesian: pronouns, for brackets. Model-written.
third: dia ia beliau mereka nya -nya
we: saya aku kami kita kamu anda kalian
other_pronouns: ini itu yang siapa
prepositions: dari dengan di ke kepada untuk
