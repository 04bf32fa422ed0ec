// Other ways to write the same thing, and things to add that say nothing. Each pair is [plain, other].

function pairs(list: string): [plain: string, other: string][] {
  return list.split(/,\s+/).map((pair) => {
    const [plain = '', other = ''] = pair.split('=');
    return [plain, other];
  });
}

export const CONTRACTIONS =
  pairs(`do not=don't, does not=doesn't, did not=didn't, is not=isn't, are not=aren't,
  was not=wasn't, were not=weren't, has not=hasn't, have not=haven't, had not=hadn't, will not=won't,
  would not=wouldn't, could not=couldn't, should not=shouldn't, cannot=can't, i am=i'm, you are=you're,
  we are=we're, they are=they're, it is=it's, that is=that's, there is=there's, what is=what's, here is=here's,
  he is=he's, she is=she's, i will=i'll, you will=you'll, we will=we'll, they will=they'll, it will=it'll`);

/** Their plain forms cannot always be contracted: "I have to go". */
export const ONE_WAY_CONTRACTIONS = pairs(`i have=i've, you have=you've, we have=we've, they have=they've,
  would have=would've, could have=could've, should have=should've`);

export const SHORTHAND = pairs(`you=u, your=ur, please=pls, please=plz, thanks=thx, because=cuz, because=bc,
  people=ppl, though=tho, through=thru, want to=wanna, kind of=kinda, sort of=sorta, really=rly,
  probably=prolly, something=smth, tomorrow=tmrw, tonight=tonite, okay=ok, great=gr8, before=b4, love=luv,
  good=gud, what=wat, about=abt, minutes=mins, hours=hrs, seriously=srsly, message=msg, account=acct,
  information=info, favorite=fave, definitely=deffo, i do not know=idk, as soon as possible=asap,
  let me=lemme, give me=gimme, little=lil, and=&`);

export const NUMBERS =
  pairs(`2=two, 3=three, 4=four, 5=five, 6=six, 7=seven, 8=eight, 9=nine, 10=ten, 11=eleven,
  12=twelve, 13=thirteen, 14=fourteen, 15=fifteen, 16=sixteen, 17=seventeen, 18=eighteen, 19=nineteen, 20=twenty,
  30=thirty, 40=forty, 50=fifty, 60=sixty, 70=seventy, 80=eighty, 90=ninety`);

/** Mistakes of spelling rather than of typing. None is another word. */
export const MISSPELLINGS =
  pairs(`a lot=alot, absolutely=absolutly, acceptable=acceptible, accommodate=accomodate,
  achieve=acheive, achievement=acheivement, across=accross, actually=actualy, address=adress,
  aggressive=agressive, amateur=amature, amateurish=amaturish, amazing=amazeing, annoying=anoying,
  apparently=apparantly, appalling=apalling, appreciate=apreciate, argument=arguement, atrocious=atrocius,
  available=availible, awesome=awsome, awful=awfull, awkward=akward, balance=balence, basically=basicly,
  beautiful=beatiful, beautiful=beautifull, beautifully=beautifuly, because=becuase, beginning=begining,
  believable=believeable, believe=beleive, bizarre=bizzare, boring=boreing, brilliant=briliant,
  business=buisness, character=charachter, characters=charactors, cheesy=cheesey,
  coming=comming, committed=commited, completely=completly, consistent=consistant, convenient=convienient,
  definitely=definately, definitely=definitly, delicious=delicous, delightful=delightfull,
  desperate=desparate, different=diffrent, difficult=dificult, disappoint=dissapoint,
  disappointed=dissapointed, disappointed=disapointed, disappointing=dissapointing,
  disappointment=dissapointment, disastrous=disasterous, disgusting=discusting, dreadful=dreadfull,
  embarrassed=embarassed, embarrassing=embarassing, enjoyable=enjoyible, entertaining=entertaning,
  environment=enviroment, especially=especialy, exaggerated=exagerated, excellent=excelent,
  excellent=excellant, exciting=exciteing, exhilarating=exhilerating, expensive=expencive,
  experience=experiance, extraordinary=extrordinary, extremely=extremly, fabulous=fabulus,
  familiar=familar, fascinating=facinating, finally=finaly, foreign=foriegn, forgettable=forgetable,
  friend=freind, friendly=freindly, friends=freinds, frustrating=fustrating, genius=genious,
  genuine=genuin, gorgeous=gorgous, government=goverment, grateful=greatful, guarantee=garantee,
  happened=happend, helpful=helpfull, hilarious=hillarious, horrible=horible, humorous=humerous,
  immediately=immediatly, incredible=incredable, independent=independant, intelligent=inteligent,
  interesting=intresting, intriguing=intrigueing, irresistible=irresistable, irritating=iritating,
  knowledge=knowlege, laughable=laughible, ludicrous=ludicrus, magnificent=magnificant,
  mediocre=medicore, memorable=memorible, miserable=miserible, necessary=neccessary,
  noticeable=noticable, obnoxious=obnoxous, obvious=obvius, occasionally=occassionally, occurred=occured,
  original=orignal, painful=painfull, pathetic=pathethic, payment=payement, perfect=perfet,
  performance=preformance, performances=preformances, phenomenal=phenominal, piece=peice,
  pleasant=pleasent, poignant=poinant, powerful=powerfull, predictable=predictible, pretentious=pretencious,
  probably=probaly, professional=proffesional, really=realy, receipt=reciept, receive=recieve,
  received=recieved, recommend=reccomend, recommend=recomend, recommended=recomended, relevant=relevent,
  remarkable=remarkible, repetitive=repetative, restaurant=restaraunt, ridiculous=rediculous,
  rhythm=rythm, satisfied=satisified, schedule=shedule, separate=seperate, similar=similiar,
  sincerely=sincerly, stunning=stuning, subtle=suttle, successful=succesful, surprise=suprise,
  surprised=suprised, surprising=suprising, surprisingly=suprisingly, tedious=tedius, terrible=terible,
  terrific=terriffic, tomorrow=tommorow, tragedy=tradgedy, transferred=transfered,
  truly=truely, unbelievable=unbeleivable, unfortunately=unfortunatly, unnecessary=unecessary,
  until=untill, useful=usefull, useless=usless, usually=usualy, weird=wierd, which=wich,
  wonderful=wonderfull, writing=writting`);

export const FILLERS = ['actually', 'honestly', 'frankly', 'basically'];
export const GREETINGS = ['hi', 'hello', 'excuse me'];
export const COURTESIES = ['please', 'thanks', 'thank you'];
export const LEAD_INS = [
  'to be honest',
  "for what it's worth",
  'by the way',
  'just so you know',
  'for the record',
  'in any case',
  'anyway',
];
export const TRAILING_CLAUSES = [
  "that's all I wanted to say",
  'just so you know',
  'thought I would mention it',
  'sent from my phone',
  'just my two cents',
];

/** By compromise's tag for each kind. */
export const NAMES = {
  FemaleName: ['Maria', 'Aisha', 'Emily', 'Priya', 'Mei'],
  MaleName: ['David', 'Omar', 'Carlos', 'Jamal', 'Hiroshi'],
  City: ['Chicago', 'Lagos', 'Madrid', 'Mumbai', 'Toronto'],
  Country: ['Canada', 'Brazil', 'Nigeria', 'Japan', 'Poland'],
};
