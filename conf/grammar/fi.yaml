# Finnish: pronouns, for brackets. Model-written.
third: hän hänen häntä hänet hänelle hänellä häneltä hänestä häneen hänessä he heidän heitä heidät heille heillä heiltä heistä heihin se sen sitä sille sillä siitä siihen siinä ne niiden niitä niille niillä niistä
we: me meidän meitä meille meillä te teidän teitä teille
other_pronouns: itse tämä tuo nämä joka jotka jonka mikä kuka joku
