// The one async function or async request that a run may schedule.
'use strict';

const host = require('./host');

const DAY = 86_400_000;
let functionNames = [];
let job;

function checkName(caller, name) {
  if (functionNames.includes(name)) return;
  throw new Error(`${caller}: aiTool.asyncFunctions has no function ${name}. It has: ${functionNames.join(', ') || 'none'}.`);
}

function schedule(caller, next) {
  const { hops, maxHops } = host.task.run;
  if (hops >= maxHops) throw new Error(`${caller}: a chain may have at most ${maxHops} async functions.`);
  if (job) throw new Error(`${caller}: one run may schedule one async function or request. Schedule the next from that one.`);
  job = next;
}

exports.offer = (names) => { functionNames = names; };
exports.scheduled = () => job;

exports.invoke = (name, delay, deduplicationKey) => {
  const caller = 'ctx.invokeAsync';
  const { maxDelay } = host.task.run;
  checkName(caller, name);
  if (typeof delay !== 'number' || !(delay >= 0 && delay <= maxDelay)) {
    throw new Error(`${caller}: the delay must be a number of milliseconds from 0 to ${maxDelay} (${maxDelay / DAY} days).`);
  }
  schedule(caller, { function: name, delay: Math.round(delay), key: String(deduplicationKey ?? '') });
};

// The function that gets the response may be left out.
exports.request = (request, name) => {
  const caller = 'An async request';
  if (name != null) checkName(caller, name);
  schedule(caller, { function: name ?? '', request });
};
