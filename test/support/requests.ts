const FRAMES = {
  alarm: [
    [
      'set an alarm for',
      'wake me up at',
      'i need an alarm at',
      'make my alarm ring at',
      'get me out of bed by',
    ],
    ['six in the morning', 'half past seven', 'noon on sunday', 'dawn tomorrow', 'a quarter to nine'],
  ],
  weather: [
    [
      'what is the weather in',
      'will it rain in',
      'how cold is it in',
      'give me the forecast for',
      'is it sunny in',
    ],
    ['london today', 'the mountains', 'paris this weekend', 'my town', 'boston right now'],
  ],
  balance: [
    [
      'what is the balance of',
      'how much money is in',
      'show the funds left in',
      'tell me the total in',
      'is there cash in',
    ],
    ['my checking account', 'our savings', 'the business account', 'my pension fund', 'my main bank account'],
  ],
};

/** 75 requests to an assistant, in three intents. */
export const requests = () =>
  Object.entries(FRAMES).flatMap(([label, [openings, endings]]) =>
    openings.flatMap((opening) =>
      endings.map((ending) => ({ text: `${opening} ${ending}`, field: 'text', label })),
    ),
  );

export const asCsv = (rows) =>
  ['text,label', ...rows.map(({ text, label }) => `${text},${label}`), ''].join('\n');

export const STRANGER = 'the giraffe and the zebra graze on the savanna';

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
