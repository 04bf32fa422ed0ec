# Run it with `flipword behave examples/reviews.behave.yml`. Its model is the one that reviews.csv is bound to.
version: 1

lists:
  part: [acting, ending, script, score]
  good: [brilliant, excellent, moving]

tests:
  - capability: Negation
    name: Negated praise is not positive
    template: The {part} was not {good}.
    expect: not positive

  - capability: Typos
    name: One slip does not matter
    data: reviews.csv
    change: typo
    maxFailureRate: 0.25

  - capability: Vocabulary
    name: More praise does not hurt
    data: reviews.csv
    append: The {part} was {good}.
    mustNotLower: positive

  - capability: Places
    sweep: country
    template: This film was made in {country}.
