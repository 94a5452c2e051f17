# Korean: pronouns, for brackets. Model-written.
third: 그 그는 그가 그를 그의 그에게 그도 그와 그녀 그녀는 그녀가 그녀를 그녀의 그녀에게 그녀도 그녀와 그들 그들은 그들이 그들을 그들의 그들에게 그것 그것은 그것이 그것을
we: 우리 우리는 우리가 우리를 우리의 저희
other_pronouns: 자신 자기 이것 누구
