# Persian: pronouns, for brackets. Model-written.
third: او وی آن آنها آنان ایشان
we: من ما تو شما
other_pronouns: خود این که
