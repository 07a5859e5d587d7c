// Articles are wiki pages. A '/' in a page's name makes it a child.
'use strict';

const host = require('./host');
const { Record } = require('./transaction');
const { Entity, ID, finish, ignoreRules, needText } = require('./entity');
const { setOf } = require('./set');
const { User, wrapUser, checkAuthor } = require('./user');
const { projectById, needProject } = require('./project');

const known = new Map();

class ArticleRecord extends Record {
  // The version of the content that the script last read.
  seenVersion;

  constructor(projectId, view) { super('article', projectId, view && String(view.id), view); }

  blank() { return { created: Date.now(), updated: Date.now(), body: { content: '', tags: [], attachments: [] } }; }

  // A list of pages comes without their text.
  get body() {
    if (!this.view.body) this.reload();
    return this.view.body;
  }

  get title() { return this.changes.get('name'); }

  get content() {
    if (!this.changes.has('content')) this.seenVersion = this.body.version;
    return this.changes.get('content') ?? this.body.content;
  }

  change(name, value) {
    this.touch();
    this.changes.set(name, value);
  }

  creation() {
    const args = { project: `(id ${this.projectId})`, ...Object.fromEntries(this.changes) };
    return { tool: 'add_wiki', arguments: args, done: ({ id }) => known.set((this.ref = String(id)), this.entity) };
  }

  updates() {
    if (this.isNew) return [];
    const args = {};
    const [name, content] = [this.changes.get('name'), this.changes.get('content')];
    if (name !== undefined && name !== this.view.name) args.name = name;
    if (content !== undefined && content !== this.body.content) {
      // To the tool, empty content means "not given".
      Object.assign(args, content === '' ? { edits: [{ find: this.body.content, replace: '' }] } : { content }, { version: this.seenVersion ?? this.body.version });
    }
    return Object.keys(args).length > 0 ? [{ tool: 'update_wiki', arguments: { wiki: this.ref, ...args } }] : [];
  }

  settle() {
    if (this.changes.has('content')) this.seenVersion = undefined;
    super.settle();
  }
}

const parentName = (name) => name.slice(0, Math.max(name.lastIndexOf('/'), 0));

class Article extends Entity {
  #record;

  constructor(author, project, summary) {
    super();
    const isNew = !(author instanceof ArticleRecord);
    if (isNew && project === undefined && author?.project) ({ author, project, summary } = author);
    if (isNew) checkAuthor(author, 'Creating an article');
    this.#record = isNew ? new ArticleRecord(needProject(project)[ID]) : author;
    this.#record.entity = this;
    if (isNew) this.summary = summary;
  }

  static findById(id) {
    const name = needText(id, "An article's id");
    return known.get(name)?.#record.isCurrent ? known.get(name) : Article.wrap(host.query('article', { name }));
  }

  static findByExtensionProperties(values) { return require('./extensions').find('Article', values); }

  static wrap(view) {
    if (!view) return null;
    const id = String(view.id);
    if (!known.has(id)) known.set(id, new Article(new ArticleRecord(view.projectId, view)));
    known.get(id).#record.offer(view);
    return known.get(id);
  }

  get [ID]() { return Number(this.id); }
  get id() { return this.#record.sentRef(); }
  get url() { return `${host.task.run.spaceURL}/alias/wiki/${this.id}`; }
  get project() { return projectById(this.#record.projectId); }
  get isNew() { return this.#record.isNew; }

  get summary() { return this.#record.changes.get('name') ?? this.#record.view.name; }
  set summary(text) {
    if (needText(text, "An article's summary").trim() === '') throw new TypeError('An article needs a summary.');
    this.#record.change('name', String(text));
  }

  get content() { return this.#record.content; }
  set content(text) { this.#record.change('content', text === null ? '' : needText(text, "An article's content")); }

  get author() { return this.isNew ? User.current : wrapUser(this.#record.view.createdBy); }
  get updatedBy() { return wrapUser(this.#record.view.updatedBy) ?? this.author; }
  get created() { return this.#record.view.created; }
  get updated() { return this.#record.view.updated; }
  get tags() { return setOf("An article's tags", () => this.#record.body.tags.map(({ name }) => ({ name, toJSON: () => name }))); }
  get attachments() { return setOf('attachments', () => this.#record.body.attachments); }
  get extensionProperties() { return require('./extensions').propertiesOf('Article', this); }

  get parentArticle() { return this.project.articles.find(({ summary }) => summary === parentName(this.summary)) ?? null; }
  set parentArticle(parent) { this.summary = (parent === null ? '' : `${parent.summary}/`) + this.summary.split('/').pop(); }
  get childArticles() { return setOf('childArticles', () => this.project.articles.filter(({ summary }) => parentName(summary) === this.summary)); }

  hasTag(name) { return this.tags.some((tag) => tag.name === name); }
  toJSON() { return this.id; }
  toString() { return this.id; }
}
finish(Article, {
  'comments addComment': 'Wiki pages have no comments. Add to article.content.',
  'addTag removeTag': "Start the summary with the tags in brackets, as in '[draft] Plan'.",
  addAttachment: "Pass files to require('backlog').update_wiki.",
  'permittedGroups permittedUsers': 'Every member of the project sees every page.',
  'numberInProject isStarred': 'Backlog has nothing like it.',
});
ignoreRules(Article);
host.refuse(Article, 'Article.', { createDraft: 'Backlog has no drafts. Use new entities.Article(ctx.currentUser, project, summary).' });

Object.assign(exports, { Article, wrapArticle: Article.wrap });
