# Swedish: pronouns, for brackets. Model-written.
third: han hon hen den det de dem dom honom henne hans hennes dess deras sin sitt sina
we: vi oss vår vårt våra ni er ert era
other_pronouns: sig som man detta denna dessa vem vad någon ingen
prepositions: av från för hos i med mot om på till
