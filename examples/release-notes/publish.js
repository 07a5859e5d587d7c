const entities = require('@jetbrains/youtrack-scripting-api/entities');
const workflow = require('@jetbrains/youtrack-scripting-api/workflow');
const notes = require('./notes');

exports.aiTool = {
  name: 'publish',
  description: "Write a milestone's release notes to the project's wiki.",
  inputSchema: {
    ...notes.inputSchema,
    properties: {
      ...notes.inputSchema.properties,
      replace: { type: 'boolean', description: 'Overwrite the page if it exists' },
    },
  },
  annotations: { title: 'Publish release notes', idempotentHint: true },
  execute: (ctx) => {
    const draft = notes.draft(ctx);
    workflow.check(draft.listed > 0, 'The milestone has no finished issue yet, so nothing was published.');

    const project = entities.Project.findByKey(draft.project);
    const milestone = project.findFieldByName('Fix versions').findValueByName(ctx.arguments.milestone);
    workflow.check(milestone, `${ctx.arguments.milestone} is not a milestone of ${project.key}.`);
    const name = `${ctx.settings.wikiFolder}/${milestone.name}`;
    const existing = project.articles.find((article) => article.summary === name);
    workflow.check(!existing || existing.content === draft.notes || ctx.arguments.replace,
      `The page ${name} exists and may hold someone's edits. Ask the user, then pass replace.`);

    const page = existing ?? new entities.Article(ctx.currentUser, project, name);
    page.content = draft.notes;
    return { url: page.url, listed: draft.listed, unfinished: draft.unfinished };
  },
};
