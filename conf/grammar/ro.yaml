# Romanian: pronouns, for brackets. Model-written.
third: el ea ei ele lui lor îl o îi le l- i- -l -o său sa săi sale dânsul dânsa
we: eu mă mie meu mea tu te tău ta noi ne nostru voi vă
other_pronouns: se își care ce cine acesta aceasta cineva nimeni
prepositions: cu de din în la pe pentru
