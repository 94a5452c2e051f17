# Slovak: pronouns, for brackets. Model-written.
third: on ona ono oni ony jeho ho neho jemu mu nemu ňom ním jej nej ju ňu ňou ich nich im nim nimi svoj svoja svoje svoju svojho
we: ja ma mňa mi môj moja ty ťa ti tvoj my nás nám náš vy vás vám váš
other_pronouns: sa si to ten ktorý ktorá ktoré ktorí kto čo
prepositions: do k na o od po pre s v z za
