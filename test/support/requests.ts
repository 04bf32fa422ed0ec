const TOPICS = {
  weather: [
    'will it rain',
    'is it going to snow',
    'how cold will it be',
    'what is the forecast',
    'will it be sunny',
  ],
  money: [
    'pay my bill',
    'transfer some cash',
    'check my bank balance',
    'cancel that payment',
    'order a debit card',
  ],
  food: [
    'cook some pasta',
    'bake a lemon cake',
    'find a soup recipe',
    'roast a chicken',
    'make a bean salad',
  ],
};
const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday', 'Easter'];

/** Forty different requests on each topic, labelled with it. */
export const requestsOn = (...topics) =>
  topics.flatMap((label) =>
    DAYS.flatMap((day) =>
      TOPICS[label].map((request) => ({ text: `${request} on ${day}`, field: 'text', label })),
    ),
  );
