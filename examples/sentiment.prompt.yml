name: Review sentiment
model: google/flan-t5-small
messages:
  - role: user
    content: |-
      Read this customer review and decide how the writer feels about the product.
      Review: {{input}}
      Answer with one word: positive or negative.
testData:
  - input: The blender is quiet and crushes ice in seconds.
    expected: positive
  - input: It stopped charging after a week.
    expected: negative
  - input: I was wary of the price, but it has earned its place.
    expected: positive
  - input: The straps dig in, and the zip caught on the first day.
    expected: negative
  - input: Set-up took two minutes and it has worked ever since.
    expected: positive
  - input: Lovely colour, shame about the stitching.
    expected: negative
  - input: Not the fastest kettle, yet I would buy it again.
    expected: positive
  - input: The manual is longer than the battery life.
    expected: negative
  - input: My dog ignores every toy except this one.
    expected: positive
  - input: It looks nothing like the photograph.
    expected: negative
  - input: The boots kept my feet dry through a wet November.
    expected: positive
  - input: Customer service promised a call that never came.
    expected: negative
  - input: Small enough for a pocket and bright enough for a cave.
    expected: positive
  - input: The handle gets too hot to hold.
    expected: negative
  - input: I have no complaints after a year of daily use.
    expected: positive
  - input: Half of the screws were missing from the box.
    expected: negative
  - input: The sound is warmer than I expected from such a small speaker.
    expected: positive
  - input: You get what you pay for, and I paid very little.
    expected: negative
  - input: It replaced three other gadgets in my kitchen.
    expected: positive
  - input: The app logs me out every time I open it.
    expected: negative
  - input: Washed twenty times and still soft.
    expected: positive
  - input: The lid leaks unless you keep it perfectly upright.
    expected: negative
  - input: A thoughtful design, down to the spare buttons.
    expected: positive
  - input: I went back to my old one after two days.
    expected: negative
