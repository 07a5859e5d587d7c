// @jetbrains/youtrack-scripting-api/search. The parent reads the query language.
'use strict';

const host = require('./host');
const { Issue, Project, User } = require('./entities');
const { ID } = require('./entity');
const { kinds } = require('./references');
const { EntitySet, setOf } = require('./set');

function projectIdOf(folder) {
  if (folder == null) return 0;
  if (typeof folder === 'string' || folder instanceof Project) return kinds.Project.need(folder)[ID];
  throw host.notSupported('Searching in a tag or a saved search', 'Pass a project or null, and put tag: NAME in the query.');
}

// The first page is read at once, so that a mistake in the query is thrown at the line of the search.
function matches(projectId, query) {
  const issues = [];
  // A colleague's change can move an issue onto a later page as well.
  const seen = new Set();
  const read = (from) => {
    const page = host.query('search', { projectId, query, from });
    for (const view of page.items) {
      if (!seen.has(view.id)) issues.push(kinds.Issue.wrap(view));
      seen.add(view.id);
    }
    return page;
  };
  const first = read(null);
  let { next } = first;

  const upTo = (wanted) => {
    while (next && issues.length < wanted) next = read(next).next;
    return issues;
  };
  const count = () => (next && first.total !== null ? first.total : upTo(Infinity).length);
  return new EntitySet(() => upTo, { name: 'The result of a search', count });
}

exports.search = (folder, query, user) => {
  if (user != null && user !== User.current) throw host.notSupported('Searching as another user', 'Leave the user out.');
  const given = typeof query === 'object' && query !== null ? query : { query };
  const text = given.query ?? (given.extensionPropertiesQuery ? '' : undefined);
  if (typeof text !== 'string') {
    throw new TypeError("search takes a project or null, and then a query such as '#Unresolved for: me'.");
  }
  const projectId = projectIdOf(folder);
  if (!given.extensionPropertiesQuery) return matches(projectId, text);

  const holders = new Set(Issue.findByExtensionProperties(given.extensionPropertiesQuery));
  const isInFolder = (issue) => projectId === 0 || issue.project[ID] === projectId;
  const found = text.trim() === '' ? [...holders].filter(isInFolder) : matches(projectId, text).filter((issue) => holders.has(issue));
  return setOf('The result of a search', () => found);
};
