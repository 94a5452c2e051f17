# DFKI-MPrompt (Anikina, Skachkova and Mokhova 2023, section 5), for a GPU: a linker trained on
# gold mentions, and the defaults of `generator`, which are the paper's.
version: 1
stages: [joint, generator, calibrate]
objective: {mentions: gold}
