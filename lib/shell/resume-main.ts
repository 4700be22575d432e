// resume-main.js DIALECT ORDER DEFINITION: prints the code with which a script of scripts.ts sets a resume's arguments.
import {findAgent} from '../agents';
import {oneLine} from '../basics/text';
import {quoteAllIn} from './quote';
import {planResume, type ResumeOrder} from './resume-flags';

const [dialect, json = '', definition = ''] = process.argv.slice(2);
const order: ResumeOrder = JSON.parse(json);
// An agent that config.toml describes has no flags that we know of.
const rules = findAgent(order.agent)?.launch ?? {variables: [], flags: [], firstPrompt: null};
const {args, unwanted} = planResume(rules, order, definition);
const isPlain = unwanted.length > 0 ? '1' : "''";

if (unwanted.length > 0)
  console.error(oneLine(`ainb: resuming without your own ${order.program}, which adds ${unwanted.join(', ')}.`));
console.log(
  dialect === 'fish'
    ? `set words ${quoteAllIn('fish', args)}; set is_plain ${isPlain}`
    : `set -- ${quoteAllIn('sh', args)}; ainb_is_plain=${isPlain}`,
);
