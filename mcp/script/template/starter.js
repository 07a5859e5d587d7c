// One file is one tool. A saved edit takes effect at the next call.
const entities = require('@jetbrains/youtrack-scripting-api/entities');
const workflow = require('@jetbrains/youtrack-scripting-api/workflow');

/** @type {AITool} */
exports.aiTool = {
  name: 'issue_summary',
  description: 'Says who has an issue, how far it has got and what was last said about it.',
  inputSchema: {
    type: 'object',
    properties: {
      issue: { type: 'string', description: 'An issue key or URL, such as APP-3' },
    },
    required: ['issue'],
  },
  // Take readOnlyHint out to let the tool change Backlog.
  annotations: { readOnlyHint: true },
  execute: (ctx) => {
    const issue = entities.Issue.findById(ctx.arguments.issue);
    workflow.check(issue, `There is no issue ${ctx.arguments.issue}.`);
    console.log('Read', issue.id, 'in', issue.project.name);
    return {
      key: issue.id,
      summary: issue.summary,
      status: issue.fields.State,
      assignee: issue.fields.Assignee?.fullName,
      last_comment: issue.comments.last()?.text,
    };
  },
};
