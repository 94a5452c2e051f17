# Danish: pronouns, for brackets. Model-written.
third: han hun den det de dem ham hende hans hendes dens dets deres sin sit sine
we: vi os vores jer jeres
other_pronouns: sig som der man dette denne disse hvem hvad nogen ingen
prepositions: af fra for hos i med mod om på til
