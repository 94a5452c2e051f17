# Croatian: pronouns, for brackets. Model-written.
third: on ona ono oni one njega ga njemu mu njim nje je njoj joj nju ju njom njih ih njima im njegov njegova njegovo njegovu njezin njezina njen njena njihov njihova svoj svoja svoje svoju
we: ja mene me meni mi moj moja ti tebe te tvoj nas nam naš vi vas vam vaš
other_pronouns: se to taj koji koja koje tko što
prepositions: do iz k na o od po s sa u za
