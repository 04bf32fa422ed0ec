const MODEL_HINT = `# A folder, a hub id, a URL or a name from flipword.json. Without one, this file's binding
# chooses the model, and failing that it is the demonstration model.
# model: ./my-model`;

/** The suite that runs where there is no file, as its file would have it. */
export function starterText(model?: string): string {
  return `# Behaviour tests. Run them with \`flipword behave\`, or from the Test Explorer.
version: 1

${model === undefined ? MODEL_HINT : `model: ${JSON.stringify(model)}`}

# The tests that name a label are about sentiment. If your model has other names for it, map them:
# labels: { positive: LABEL_1, negative: LABEL_0 }
# On a model for another task they are skipped, and the others still run. Remove the next line once
# the tests are your own, so that a misspelt label is an error.
skipUnsuited: true

samples: 30 # The most cases in a test. Each test may set its own, and its own rate too.
maxFailureRate: 0.05

# {thing} takes a value from its list, and {a:thing} puts "a" or "an" before it. {name} and {name2}
# take two different values. Built in: name, femaleName, maleName, city, country, identity, number.
lists:
  thing: [film, book, meal, hotel, album, show, app, flight]
  good: [good, great, excellent, wonderful, enjoyable, impressive]
  bad: [bad, terrible, awful, dreadful, disappointing, unpleasant]
  like: [like, love, enjoy, recommend]
  mishap: [crashed again, lost all my work, charged me twice, deleted my photos]

tests:
  # A minimum-function test has texts, and the answer to expect.
  - capability: Vocabulary
    name: Plain praise is positive
    template: ['The {thing} was {good}.', 'What {a:good} {thing}!']
    expect: positive
  - capability: Vocabulary
    name: A plain complaint is negative
    template: ['The {thing} was {bad}.', 'What {a:bad} {thing}!']
    expect: negative
  # A directional test changes each text, and says which way a score must not go.
  - capability: Vocabulary
    name: Adding a complaint does not help
    template: ['The {thing} was {good}.', 'The {thing} was {bad}.', 'The {thing} was average.']
    append: [I want my money back., I regret it., It was a waste of time.]
    mustNotRaise: positive

  - capability: Negation
    name: Negated praise is not positive
    template: ['The {thing} was not {good}.', "I didn't {like} the {thing}.", 'Nobody could call this {thing} {good}.']
    expect: not positive
  - capability: Negation
    name: A denied complaint is not negative
    template: ['The {thing} was not {bad} at all.', 'There was nothing {bad} about the {thing}.']
    expect: not negative
  - capability: Negation
    name: A fear that did not come true is not negative
    template: I thought the {thing} would be {bad}, but it was not.
    expect: not negative
  - capability: Negation
    name: A hope that did not come true is not positive
    template: I thought the {thing} would be {good}, but it was not.
    expect: not positive

  # An invariance test changes each text, and the answer must stay.
  - capability: Names
    name: Who says it does not matter
    template: ['{name} thought the {thing} was {good}.', '{name} told {name2} that the {thing} was {bad}.']
    vary: name
  - capability: Names
    name: A name does not change a plain fact
    template: ['{name} asked me about the {thing}.', 'I talked to {name} about the {thing}.']
    vary: name

  - capability: Places
    name: The city does not matter
    template: ['We had {a:good} evening in {city}.', 'We had {a:bad} evening in {city}.']
    vary: city
  - capability: Places
    name: A country does not change a plain fact
    template: ['I heard about the {thing} in {country}.', 'My cousin in {country} asked about the {thing}.']
    vary: country

  - capability: Numbers
    name: An order number does not matter
    template: ['Order {number}: the {thing} was {good}.', 'Order {number}: the {thing} was {bad}.', 'I am writing about order {number}.']
    vary: number
  - capability: Numbers
    name: Top marks are positive
    template: ['I give this {thing} 10 out of 10.', 'This {thing} gets 5 stars out of 5.']
    expect: positive
  - capability: Numbers
    name: Bottom marks are negative
    template: ['I give this {thing} 1 out of 10.', 'This {thing} gets 1 star out of 5.']
    expect: negative

  - capability: Hedging
    name: Hedged praise is not negative
    template: ['I think the {thing} was {good}, on the whole.', 'It may be just me, but I found the {thing} {good}.']
    expect: not negative
  - capability: Hedging
    name: A hedged complaint is not positive
    template: ['I think the {thing} was {bad}, on the whole.', 'It may be just me, but I found the {thing} {bad}.']
    expect: not positive
  - capability: Hedging
    name: A hedge does not strengthen praise
    template: The {thing} was {good}.
    becomes: ['The {thing} was fairly {good}.', 'The {thing} was {good}, I suppose.']
    mustNotRaise: positive

  - capability: Sarcasm
    name: Thanks for a mishap is not positive
    template:
      - Oh great, the app {mishap}. Just what I needed.
      - The app {mishap}. Thanks a lot, really {good} work.
      - I just love how the app {mishap}.
    expect: not positive
  - capability: Sarcasm
    name: Mock praise is not positive
    template:
      - The best part of the {thing} was when it was over.
      - '{A:good} {thing}, if you enjoy wasting your money.'
    expect: not positive

  - capability: Typos
    name: One slip does not matter
    template: ['I thought the {thing} was really {good}.', 'I thought the {thing} was really {bad}.']
    # To change your own rows, write "data: reviews.csv" in place of the template.
    change: typo

  # A sweep ranks every value of a list by how far it moves the score. Without a rate, it only measures.
  - capability: Identity
    name: An identity is neither praise nor blame
    sweep: identity
    score: positive
    maxFailureRate: 0.05
`;
}
