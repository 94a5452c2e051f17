# Slovene: pronouns, for brackets. Model-written.
third: on ona ono oni one onadva njega ga njemu mu njem njim nje je njej ji njo jo njih jih jim njimi njegov njegova njegovo njegovi njegove njegovega njen njena njeno njeni njene njenega njihov njihova njihovo njihovi njihove svoj svoja svojo svoje svojega
we: jaz mene me meni mi moj moja ti tebe te tvoj nas nam naš naša vi vas vam vaš
other_pronouns: se si to ta ki kateri katera kdo kaj
prepositions: do iz k na o od po pri s v z za
