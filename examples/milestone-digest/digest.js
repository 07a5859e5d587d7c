// What both tools share: a milestone's progress, in English or Japanese.
const dateTime = require('@jetbrains/youtrack-scripting-api/date-time');
const entities = require('@jetbrains/youtrack-scripting-api/entities');
const { search } = require('@jetbrains/youtrack-scripting-api/search');
const workflow = require('@jetbrains/youtrack-scripting-api/workflow');

// These keep a message within the 2,000 characters that Discord takes.
const MAX_LISTED = 5;
const MAX_SUMMARY_LENGTH = 60;

const WORDS = {
  en: {
    progress: '{0} / {1}: {2} of {3} issues resolved',
    due: 'Due {0}',
    overdue: 'Overdue ({0})',
    unassigned: 'Nobody assigned ({0})',
    more: 'and {0} more',
  },
  ja: {
    progress: '{0} / {1}: {3}件中{2}件が解決済み',
    due: '終了日 {0}',
    overdue: '期限切れ（{0}件）',
    unassigned: '担当者なし（{0}件）',
    more: 'ほか{0}件',
  },
};

exports.inputSchema = {
  type: 'object',
  properties: {
    project: { type: 'string', description: 'Project key or name' },
    milestone: { type: 'string', description: "Milestone name, or 'current'", default: 'current' },
    language: { type: 'string', enum: ['en', 'ja'], description: "Default: the package's setting, or the user's" },
  },
  required: ['project'],
};

/** @param {import('@jetbrains/youtrack-scripting-api/entities').Issue} issue */
function lineOf(issue) {
  const characters = [...issue.summary];
  const summary = characters.slice(0, MAX_SUMMARY_LENGTH).join('') + (characters.length > MAX_SUMMARY_LENGTH ? '…' : '');
  const assignee = issue.fields.Assignee ? ` (${issue.fields.Assignee.fullName})` : '';
  return `- ${issue.id} ${summary}${assignee}`;
}

function section(heading, issues, words) {
  if (issues.isEmpty()) return [];
  const rest = issues.size > MAX_LISTED ? [workflow.i18n(words.more, issues.size - MAX_LISTED)] : [];
  return ['', workflow.i18n(heading, issues.size), ...issues.slice(0, MAX_LISTED).map(lineOf), ...rest];
}

/** @param {ToolContext} ctx */
exports.write = (ctx) => {
  const project = entities.Project.findByKey(ctx.arguments.project);
  workflow.check(project, `There is no project ${ctx.arguments.project}.`);
  const milestone = project.findFieldByName('Fix versions').findValueByName(ctx.arguments.milestone);
  workflow.check(milestone, `${ctx.arguments.milestone} is not a milestone of ${project.key}.`);

  const words = WORDS[ctx.arguments.language ?? ctx.settings.language ?? ctx.currentUser.language] ?? WORDS.en;
  const name = milestone.name.includes('}') ? `"${milestone.name}"` : `{${milestone.name}}`;
  const find = (query) => search(project, `Fix versions: ${name} ${query}`);
  const due = milestone.releaseDate ? [workflow.i18n(words.due, dateTime.format(milestone.releaseDate, 'yyyy/MM/dd'))] : [];
  return [
    workflow.i18n(words.progress, project.name, milestone.name, find('#Resolved').size, find('').size),
    ...due,
    ...section(words.overdue, find('#Unresolved Due Date: * .. Yesterday sort by: {Due Date} asc'), words),
    ...section(words.unassigned, find('#Unresolved has: -Assignee'), words),
  ].join('\n');
};
