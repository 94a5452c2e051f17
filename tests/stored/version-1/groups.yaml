version: 1
groups:
  mine:
    de_potsdamcc: 1.0
    en_gum: 0.5
