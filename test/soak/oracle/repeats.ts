// Finds the chat messages that came twice, and the fault that explains each.
import { choiceTexts } from '../../../services/gateway/core/choices/texts.ts';
import { attemptIn, type Complain, type Fault, groupBy, isProgress, type Post, type Story } from '../record.ts';

const CUTTING: Fault['kind'][] = ['kill', 'outage', 'lost answer'];
/** How long the id of a post may take to reach the gateway, which can be restarting. */
const POSTING_MS = 3000;

const { refusals, noOpenCard, wrongCode } = choiceTexts.en;

/** Where there is no toast, each answer to a closed card gets a message of its own, and so does each first vote. */
const answersTap = ({ channel, text, buttons }: Post) =>
  [refusals.spent, noOpenCard, wrongCode].includes(text) ||
  (['whatsapp', 'signal'].includes(channel) && !Object.keys(buttons).length && /Waiting for reviewer/.test(text));

const contentOf = ({ place, text, buttons, isFile }: Post) => JSON.stringify([place, text, buttons, isFile]);

/**
 * A repeat is in order only if its channel died or lost its connection after the first copy and before the record of it.
 * Nothing later is sent before that record, so the copies are neighbours, and one fault cannot repeat two of a lane.
 */
export function findRepeats({ posts, faults }: Story, complain: Complain) {
  const cutsOf = groupBy(faults, ({ kind, target }) => CUTTING.includes(kind) && target);
  const lastCopy = new Map<string, Post>();
  const lastIn = new Map<string, Post>();
  const spent = new Map<Fault, Set<string>>(faults.map((fault) => [fault, new Set()]));
  const repeats: { post: Post; cause?: Fault }[] = [];
  const originals: Post[] = [];

  for (const post of posts.filter((each) => !isProgress(each))) {
    const content = contentOf(post);
    const named = attemptIn(post.text) ?? Object.values(post.buttons)[0];
    // The reviewer's copy of a card is in another chat, and keeps no order with the task's own messages.
    const lane = named ? `${named} ${post.place}` : post.place;
    const first = lastCopy.get(content);
    const isNeighbour = first === lastIn.get(lane);
    lastCopy.set(content, post);
    lastIn.set(lane, post).set(post.place, post);
    // A notice that names no task, such as "Allowed", is new whenever something else came between.
    if (!first || !(named || isNeighbour) || answersTap(post)) {
      originals.push(post);
      continue;
    }
    const explains = (fault: Fault) => fault.at <= post.at && fault.until >= first.at && !spent.get(fault)?.has(lane);
    // Discord takes an idempotency key and Slack's history can be searched, so nothing excuses a repeat there.
    const excusable = isNeighbour && !['discord', 'slack'].includes(post.channel);
    const cause = excusable ? cutsOf(`channel-${post.channel}`).find(explains) : undefined;
    if (cause) spent.get(cause)?.add(lane);
    else {
      const cut = cutsOf(`channel-${post.channel}`).findLast(({ at }) => at <= post.at);
      const evidence = { text: post.text.slice(0, 80), copies: [first.at, post.at], isNeighbour, lastCut: cut };
      complain('repeated without cause', `${post.channel} ${post.place}: ${JSON.stringify(evidence)}`);
    }
    repeats.push({ post, cause });
  }
  return { repeats, originals };
}

/**
 * Every progress message must be deleted. One may stay only if its id never reached the gateway, because its channel
 * died or lost its connection while it was being posted. Returns those.
 */
export function findLeftProgress({ posts, faults }: Story, complain: Complain) {
  const left = posts.filter((post) => isProgress(post) && !post.isDeleted());
  for (const { channel, place, at, text } of left) {
    const explains = (fault: Fault) =>
      CUTTING.includes(fault.kind) &&
      fault.target === `channel-${channel}` &&
      fault.at - POSTING_MS <= at &&
      at <= fault.until;
    if (!faults.some(explains)) complain('progress left', `${channel} ${place} at ${at}: ${text.slice(0, 80)}`);
  }
  return left;
}
