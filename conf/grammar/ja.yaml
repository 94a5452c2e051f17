# Japanese: pronouns, for brackets. Model-written.
third: 彼 彼女 彼ら 彼等 彼女ら 彼女たち 彼女達 かれ それ それら あいつ 彼の 彼女の 彼は 彼女は
we: 私たち 私達 僕ら 我々 あなたたち
other_pronouns: 自分 これ あれ ここ そこ 誰 何
