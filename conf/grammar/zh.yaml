# Chinese: pronouns, for brackets. Model-written.
third: 他 她 它 牠 他们 她们 它们 他們 她們 它們 他的 她的 它的 他们的 她们的 它们的 他們的 她們的 其
we: 我们 我們 咱们 你们 你們
other_pronouns: 自己 这 那 這 谁 誰 什么 大家 这里 那里
