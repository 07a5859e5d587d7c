// What both tools share: reading a milestone, and wording it in the project's notation.
const backlog = require('backlog');

const DONE = ['Resolved', 'Closed'];
// An issue that was closed for one of these reasons changed nothing for users.
const NOT_SHIPPED = ["Won't Fix", 'Invalid', 'Duplication', 'Cannot Reproduce'];

const fold = (name) => name.normalize('NFKC').toLowerCase().replace(/\s/g, '');

function search(filter, fields) {
  const issues = [];
  let cursor;
  do {
    const page = backlog.get_issues({ ...filter, fields, sort: 'created asc', limit: 200, cursor });
    if (page.partial) throw new Error(page.warning);
    issues.push(...page.issues.map((row) => Object.fromEntries(page.columns.map((column, i) => [column, row[i]]))));
    cursor = page.next;
  } while (cursor);
  return issues;
}

exports.inputSchema = {
  type: 'object',
  properties: {
    project: { type: 'string', description: 'Project key or name' },
    milestone: { type: 'string', description: "Milestone name, or 'current'" },
  },
  required: ['project', 'milestone'],
};

exports.draft = (ctx) => {
  const project = backlog.get_project({ project: ctx.arguments.project });
  const filter = { project: project.key, milestone: ctx.arguments.milestone };
  const all = search(filter, ['summary', 'type', 'parent']);
  const keysOf = (more) => new Set(search({ ...filter, ...more }, ['summary']).map(({ key }) => key));
  const [done, dropped] = [keysOf({ status: DONE }), keysOf({ resolution: NOT_SHIPPED })];
  const skipped = (ctx.settings.skippedTypes ?? '').split(/[,、，]/).map(fold);

  const shipped = all.filter(({ key, type }) => done.has(key) && !dropped.has(key) && !skipped.includes(fold(type)));
  const shippedKeys = new Set(shipped.map(({ key }) => key));
  // A subtask is covered by its parent's line.
  const listed = shipped.filter(({ parent }) => !shippedKeys.has(parent));

  const heading = project.text_format === 'markdown' ? '##' : '**';
  const sections = project.types
    .map((type) => [type, listed.filter((issue) => issue.type === type)])
    .filter(([, issues]) => issues.length > 0)
    .map(([type, issues]) => [`${heading} ${type}`, ...issues.map(({ key, summary }) => `- ${summary} (${key})`)].join('\n'));
  return {
    project: project.key,
    notes: sections.join('\n\n'),
    listed: listed.length,
    unfinished: all.filter(({ key }) => !done.has(key)).map(({ key }) => key),
  };
};
