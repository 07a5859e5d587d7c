package script

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/settings"
)

// service is another server, on loopback. It echoes each request in several forms.
type service struct {
	*httptest.Server
	t    testing.TB
	mu   sync.Mutex
	seen []string
}

func startService(t testing.TB) *service {
	s := &service{t: t}
	s.Server = httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		mediaType, _, _ := strings.Cut(request.Header.Get("Content-Type"), ";")
		parts := []string{request.Method, request.URL.RequestURI(), request.Header.Get("Authorization"), request.Header.Get("X-Key"), mediaType}
		line := strings.Join(slices.DeleteFunc(append(parts, string(body)), func(part string) bool { return part == "" }), " ")
		s.mu.Lock()
		s.seen = append(s.seen, line)
		s.mu.Unlock()
		reply.Header().Set("X-Echo", url.QueryEscape(line))
		if request.URL.Path == "/missing" {
			reply.WriteHeader(http.StatusNotFound)
		}
		_ = json.NewEncoder(reply).Encode([]string{line, url.QueryEscape(line), base64.StdEncoding.EncodeToString([]byte(line))})
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *service) take() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.seen
	s.seen = nil
	return seen
}

// got checks the requests since the last check.
func (s *service) got(want ...string) {
	s.t.Helper()
	if seen := s.take(); !slices.Equal(seen, want) {
		s.t.Errorf("the service got %q, want %q", seen, want)
	}
}

// connect starts a script that has a connection c to the service.
func (s *service) connect() string {
	return fmt.Sprintf(`const http = require(Y + 'http'), c = new http.Connection(%q); `, s.URL)
}

func (r *rig) allowedService() *service {
	r.t.Helper()
	s := startService(r.t)
	r.put(files{})
	must(r.t, r.library.Allow("t", web.Origin(s.URL)))
	return s
}

func (r *rig) installed(name string) Package {
	r.t.Helper()
	found, err := r.library.Package(name)
	must(r.t, err)
	return found
}

func (r *rig) lastEntry() activity.Entry {
	r.t.Helper()
	entries, err := r.Pipeline.Log().Entries(1)
	must(r.t, err)
	return entries[0]
}

func TestRequestsAndResponses(t *testing.T) {
	r := start(t, settings.Write)
	s := r.allowedService()
	r.gives(s.connect()+`c.getSync('/a?x=1', { y: ['2', 3], none: null }); c.deleteSync('/b', [{ name: 'q', value: '日 &' }]);
		c.postSync('', { body: 'a b' }); c.putSync('/c', '', { n: 1 }); c.patchSync('/d', [], 'text');
		c.addHeader('X-Key', 'old').setHeader({ name: 'x-key', value: 'new' }).basicAuth('me', 'pw').headSync('/e');
		const response = new http.Connection().doSync(http.REQUEST_TYPES.GET, c.url + '/missing');
		return [response.code, response.isSuccess, response.exception, response.json()[0], response.response === response.body,
			response.headers.some(({ name }) => name === 'X-Echo')]`, `[404,false,null,"GET /missing",true,true]`)
	s.got("GET /a?x=1&y=2&y=3", "DELETE /b?q=%E6%97%A5+%26", "POST / application/x-www-form-urlencoded body=a+b",
		`PUT /c application/json {"n":1}`, "PATCH /d text/plain text", "HEAD /e Basic bWU6cHc= new", "GET /missing")
	if origins := r.lastEntry().Origins; origins[s.URL] != 7 {
		t.Errorf("the log has %v", origins)
	}

	r.gives(s.connect()+`return c.postSync('', null, { type: 'multipart/form-data', parts: [{ name: 'f', fileName: 'a.csv', content: '1,2' }] }).code`, `200`)
	contains(t, s.take()[0], "multipart/form-data", `filename="a.csv"`, "1,2")

	r.gives(s.connect()+`c.addHeader('content-type', 'application/x-www-form-urlencoded').postSync('', { at: new Date(0) }, { body: '日' });
		return new http.Response({ code: 200, body: '\uFEFF[1]' }).json()`, `[1]`)
	s.got("POST /?at=1970-01-01T00%3A00%3A00.000Z application/x-www-form-urlencoded body=%E6%97%A5")
	r.throws(s.connect()+`c.postSync('', { blocks: [{ type: 'section' }] })`, "blocks is an object", "payload")
	r.throws(s.connect()+`new http.Connection(ctx.settings.unset).postSync('', null, 'x')`, "that is not set")
	s.got()

	r.throws(s.connect()+`c.postSync('', null, 'x'); throw new Error('Late')`, "already been sent", "POST to "+s.URL)
	s.Close()
	r.gives(s.connect()+`const response = c.getSync(''); return [response.isSuccess, response.code, typeof response.exception]`,
		`[false,null,"string"]`)
}

func TestAPackageHasNoNetworkUntilAllowed(t *testing.T) {
	r := start(t, settings.Write)
	s := startService(t)
	origin := web.Origin(s.URL)
	text := r.throws(s.connect()+`get('APP-3').addComment('x'); c.postSync('/hook', null, 'x')`, s.URL, "in the backlog-mcp app")
	if entry := r.lastEntry(); strings.Contains(text, "tools allow") || entry.Outcome != activity.Refused {
		t.Errorf("%s\n%+v", text, entry)
	}
	r.throws(s.connect()+`c.getAsync('')`, s.URL)
	r.wrote()
	sameJSON(t, mustJSON(t, r.installed("t").Network), fmt.Sprintf(`{"refused":[%q]}`, s.URL))

	must(t, r.library.Allow("t", origin))
	r.gives(s.connect()+`return c.getSync('').code`, `200`)
	must(t, r.library.Deny("t", origin))
	r.throws(s.connect()+`c.getSync('')`, "may not reach")
	s.got("GET /")
}

func TestAConnectedSpaceCannotBeReached(t *testing.T) {
	r := start(t, settings.Write)
	s := r.allowedService()
	if err := r.library.Allow("t", web.Origin(r.URL)); err == nil {
		t.Error("the space was allowed")
	}
	r.Configure(func(stored *settings.Settings) { stored.Spaces = append(stored.Spaces, settings.Space{URL: s.URL}) })
	r.throws(s.connect()+`c.getSync('')`, "connected Backlog space")
	s.got()
}

func TestAReadOnlyToolMayOnlyGetAndHead(t *testing.T) {
	r := start(t, settings.Write)
	s := r.allowedService()
	r.put(files{"read.js": prelude + `exports.aiTool = { name: 'read', annotations: { readOnlyHint: true }, execute() { ` + s.connect() + `
		c.getSync(''); c.headSync('');
		return ['postSync', 'deleteSync', 'optionsSync', 'putAsync'].map((name) => { try { c[name]('') } catch (error) { return error.code } }) } }`})
	sameJSON(t, r.OK("t_read", "{}"), `["read_only","read_only","read_only","read_only"]`)
	s.got("GET /", "HEAD /")
}

func TestPostingNeedsNoRightToChangeBacklog(t *testing.T) {
	r := start(t, settings.Read)
	s := r.allowedService()
	r.gives(s.connect()+`return c.postSync('', null, get('APP-3').fields.件名.slice(0, 5)).code`, `200`)
	s.got("POST / text/plain Login")
}

func TestTheSwitchAndTheProxyApply(t *testing.T) {
	r := start(t, settings.Write)
	r.put(files{})
	direct := startService(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		r.Configure(func(stored *settings.Settings) { stored.On = false })
		fmt.Fprint(reply, "proxied ", request.URL)
	}))
	defer proxy.Close()
	must(t, r.library.Allow("t", web.Origin(direct.URL)))
	r.Configure(func(stored *settings.Settings) { stored.Proxy = proxy.URL })
	r.gives(direct.connect()+`const first = c.getSync('/x').body; try { c.getSync('/y') } catch (error) { return [first, error.code] }`,
		fmt.Sprintf(`["proxied %s/x","off"]`, direct.URL))
	direct.got()
}

func TestARequestThatActsWaitsForTheChanges(t *testing.T) {
	r := start(t, settings.Write)
	s := r.allowedService()
	r.throws(s.connect() + `get('APP-3').addComment('Dropped'); c.getSync(''); throw new Error('Stop')`)
	r.wrote()
	r.throws(s.connect() + `get('APP-3').addComment('Kept'); c.postSync('', null, 'x'); throw new Error('Stop')`)
	r.wrote(postComment)
	s.got("GET /", "POST / text/plain x")

	// Nobody approves these, and catching the error does not help.
	r.Allow(settings.Ask)
	r.throws(s.connect() + `get('APP-3').addComment('Waits'); try { c.postSync('', null, 'x') } catch {} c.postSync('', null, 'y')`)
	r.throws(s.connect() + `get('APP-7').addComment('Waits'); c.postAsync('', null, 'z')`)
	r.library.FinishJobs(t.Context(), r.Pipeline)
	r.wrote()
	s.got()
}

func TestAnAsyncRequestHandsItsResponseOn(t *testing.T) {
	r := start(t, settings.Write)
	s := r.allowedService()
	r.schedule(s.connect()+`ctx.store('issue', get('APP-14')); c.postAsync('/a', null, 'x', 'later')`,
		s.connect()+`ctx.load('issue').addComment(ctx.response.exception ?? ctx.response.json()[0]);
		if (ctx.response.body?.includes('POST')) c.getAsync('/b', {}, 'later')`)
	s.got()
	r.ranJobs(activity.OK, activity.OK)
	s.got("POST /a text/plain x", "GET /b")

	r.OK("t_job", "{}")
	must(t, r.library.Deny("t", web.Origin(s.URL)))
	r.ranJobs(activity.OK, activity.OK, activity.OK)
	s.got()
	contains(t, r.OK("get_issue_comments", `{"issue":"APP-14"}`), "POST /a", "GET /b", "may not reach")
}

const (
	secretToken = "s3cr3t/+=&Zq-0123456789"
	hookPath    = "/services/T01/hook0123456789abcdef"
	secretsJSON = `{"properties":{"token":{"type":"string","format":"secret"},"web-hook":{"type":"string","format":"secret"}}}`
)

func TestASecretIsFoundNowhere(t *testing.T) {
	r := start(t, settings.Write)
	s := r.allowedService()
	r.put(files{"settings.json": secretsJSON,
		"entity-extensions.json": `{"entityTypeExtensions":[{"entityType":"AppGlobalStorage","properties":{"last":{"type":"string"}}}]}`})
	r.gives(`return [typeof ctx.settings.token]`, `["undefined"]`)
	must(t, r.library.SetSecret(t.Context(), "t", "token", " "+secretToken+"\r\n"))
	r.Env["BACKLOG_MCP_SECRET_T_WEB_HOOK"] = s.URL + hookPath

	result := r.run(s.connect() + `const { token, 'web-hook': hook } = ctx.settings;
		const all = [ctx.settings, 'a' + token, c.bearerAuth(token).getSync(''), c.basicAuth('me', token).getSync(''),
			new http.Connection(hook).addHeader('X-Key', token).postSync('?z=1', { token }, JSON.stringify({ token }))];
		console.log(all, token);
		ctx.globalStorage.extensionProperties.last = JSON.stringify(all);
		new http.Connection(hook).bearerAuth(token).getAsync('');
		return all`)
	login := base64.StdEncoding.EncodeToString([]byte("me:" + secretToken))
	s.got("GET / Bearer "+secretToken, "GET / Basic "+login,
		fmt.Sprintf(`POST %s?z=1&token=%s %s application/json {"token":"<***>"}`, hookPath, url.QueryEscape(secretToken), secretToken))

	everything := result.Text + strings.Join(result.Console, "\n")
	must(t, filepath.WalkDir(r.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			everything += string(content)
		}
		return err
	}))
	contains(t, everything, web.Mask, `"secret":"token"`, "is sent in its place")
	echoedLogin := base64.StdEncoding.EncodeToString([]byte("GET / Basic " + login))
	for _, telltale := range []string{"s3cr3t", "hook0123", login[4:16], echoedLogin[24:40], demo.APIKey} {
		if strings.Contains(everything, telltale) {
			t.Errorf("%q has leaked", telltale)
		}
	}
	r.library.FinishJobs(t.Context(), r.Pipeline)
	s.got("GET " + hookPath + " Bearer " + secretToken)
}

func TestASecretNeedsAChoiceAmongSeveralOrigins(t *testing.T) {
	r := start(t, settings.Write)
	first, second := r.allowedService(), r.allowedService()
	r.put(files{"settings.json": secretsJSON})
	must(t, r.library.SetSecret(t.Context(), "t", "token", secretToken))
	const send = `return c.bearerAuth(ctx.settings.token).getSync('').code`
	r.throws(first.connect()+send, "no origin is chosen")
	must(t, r.library.ChooseSecretOrigin("t", "token", web.Origin(first.URL)))
	r.gives(first.connect()+send, `200`)
	must(t, r.library.Deny("t", web.Origin(first.URL)))
	r.throws(second.connect()+send, "goes only to "+first.URL)
	second.got()
}

func TestReplacingAPackageKeepsOnlyWhatIsConfirmed(t *testing.T) {
	r := start(t, settings.Write)
	s, other := r.allowedService(), startService(t)
	r.put(files{"settings.json": secretsJSON})
	must(t, r.library.SetSecret(t.Context(), "t", "token", secretToken))
	newer := writeFiles(t, t.TempDir(), files{
		"manifest.json": `{"name":"t"}`, "settings.json": secretsJSON, "a.js": `exports.aiTool = { name: 'a', execute() {} }`,
	})
	added, err := r.library.Add(t.Context(), newer)
	must(t, err)
	if !slices.Equal(added.Network.Unconfirmed, []web.Origin{web.Origin(s.URL)}) {
		t.Errorf("%+v", added.Network)
	}
	const send = `return c.bearerAuth(ctx.settings.token).getSync('').code`
	r.throws(s.connect()+send, "may not reach")
	must(t, r.library.Allow("t", web.Origin(other.URL)))
	r.throws(other.connect()+send, "goes only to "+s.URL)
	must(t, r.library.Allow("t", web.Origin(s.URL)))
	r.gives(s.connect()+send, `200`)

	account := r.installed("t").Secrets[0].account
	must(t, r.library.Remove("t"))
	if _, err := r.Store.Secret(t.Context(), account); err == nil {
		t.Error("the secret outlived its package")
	}
	added, err = r.library.Add(t.Context(), newer)
	must(t, err)
	sameJSON(t, mustJSON(t, added.Network), `{}`)
}
