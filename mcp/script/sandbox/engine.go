package sandbox

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"backlog-mcp/backlog/text"
)

//go:embed api/*.js
var api embed.FS

const (
	// apiPrefix marks our own files, which an error's place skips.
	apiPrefix      = "<api>/"
	maxCallDepth   = 5000
	maxErrorLength = 10_000
	moduleHeader   = "(function (exports, require, module) {"
)

// engine is one JavaScript runtime with the API loaded on demand.
type engine struct {
	vm      *goja.Runtime
	child   *child
	task    Task
	modules map[string]*goja.Object
	// unhandled are the rejected promises that nothing has caught, oldest first.
	unhandled []*goja.Promise
	// stopped is set once a limit has interrupted the script.
	stopped bool
}

func newEngine(c *child, task Task) *engine {
	e := &engine{vm: goja.New(), child: c, task: task, modules: map[string]*goja.Object{}}
	e.vm.SetMaxCallStackSize(maxCallDepth)
	// A source map comment would make the parser read any file that it names.
	e.vm.SetParserOptions(parser.WithDisableSourceMaps)
	e.vm.SetPromiseRejectionTracker(e.trackRejection)
	c.running.Store(e.vm)
	return e
}

func (e *engine) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		e.unhandled = append(e.unhandled, promise)
	} else if index := slices.Index(e.unhandled, promise); index >= 0 {
		e.unhandled = slices.Delete(e.unhandled, index, index+1)
	}
}

func (e *engine) describe(file string) (Module, *ScriptError) {
	described, failure := e.call("describe", e.vm.ToValue(file))
	if failure != nil {
		return Module{File: file}, failure
	}
	module := Module{File: file}
	err := json.Unmarshal([]byte(described.String()), &module)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("aiTool%s cannot be of type %s", strings.TrimPrefix(wrong.Field, "tool"), wrong.Value)
	}
	if err != nil {
		return Module{File: file}, &ScriptError{Message: err.Error() + "."}
	}
	return module, nil
}

func (e *engine) run() (json.RawMessage, *ScriptError) {
	value, failure := e.call("execute")
	if failure != nil {
		return nil, failure
	}
	// Every reaction has run by now, since nothing in the sandbox happens later.
	if value.ExportType() == reflect.TypeFor[*goja.Promise]() {
		value, failure = e.settle(value)
	}
	if failure == nil && len(e.unhandled) > 0 {
		value, failure = e.call("rethrow", e.unhandled[0].Result())
	}
	if failure == nil {
		value, failure = e.call("finish", value, e.vm.ToValue(maxMessageBytes/4))
	}
	if failure != nil {
		return nil, failure
	}
	return json.RawMessage(value.String()), nil
}

func (e *engine) settle(value goja.Value) (goja.Value, *ScriptError) {
	promise, _ := value.Export().(*goja.Promise)
	switch promise.State() {
	case goja.PromiseStateFulfilled:
		return promise.Result(), nil
	case goja.PromiseStateRejected:
		return e.call("rethrow", promise.Result())
	}
	return nil, &ScriptError{Message: "The script returned a promise that never settles. " +
		"Every API call here returns its result at once; for later work use ctx.invokeAsync."}
}

// call runs a function of api/main.js.
func (e *engine) call(name string, arguments ...goja.Value) (result goja.Value, failure *ScriptError) {
	defer func() {
		if fault := recover(); fault != nil {
			result, failure = nil, &ScriptError{Message: fmt.Sprintf("The JavaScript engine gave up: %v.", fault)}
		}
	}()
	main, err := e.requireAPI("./main")
	if err == nil {
		function, _ := goja.AssertFunction(main.ToObject(e.vm).Get(name))
		result, err = function(goja.Undefined(), arguments...)
	}
	if err != nil {
		return nil, e.failure(err)
	}
	return result, nil
}

// requireAPI is the require of our own files. Scripts get another, from api/modules.js.
func (e *engine) requireAPI(name string) (goja.Value, error) {
	if name == "native" {
		known := zones{}
		return e.vm.ToValue(map[string]any{
			"task":       e.taskJSON,
			"ask":        e.ask,
			"print":      e.child.print,
			"compile":    e.compileScript,
			"fold":       text.Fold,
			"formatTime": known.formatTime,
			"parseTime":  known.parseTime,
		}), nil
	}
	file := strings.TrimPrefix(name, "./") + ".js"
	if e.modules[file] == nil {
		source, err := api.ReadFile("api/" + file)
		if err != nil {
			return nil, err
		}
		compiled, err := e.compile(apiPrefix+file, string(source))
		if err != nil {
			return nil, err
		}
		module, exports := e.vm.NewObject(), e.vm.NewObject()
		e.modules[file] = module
		_ = module.Set("exports", exports)
		load, _ := goja.AssertFunction(compiled)
		if _, err := load(exports, exports, e.vm.ToValue(e.requireAPI), module); err != nil {
			return nil, err
		}
	}
	return e.modules[file].Get("exports"), nil
}

func (e *engine) taskJSON() (string, error) {
	encoded, err := json.Marshal(e.task)
	return string(encoded), err
}

// ask sends a request to the parent, and returns its whole reply as JSON.
func (e *engine) ask(method, params string) (string, error) {
	if len(params) > maxMessageBytes {
		return "", fmt.Errorf("the script sent more than %d MB at once. Split the work into several calls", maxMessageBytes>>20)
	}
	if !json.Valid([]byte(params)) {
		return "", errors.New("the script sent a value that is nested too deeply")
	}
	e.child.parent.Send(fromChild{Method: method, Params: json.RawMessage(params)})
	return string(e.child.parent.ReceiveBytes()), nil
}

// compile keeps the wrapper on the first line, so that line numbers hold.
func (e *engine) compile(file, source string) (goja.Value, error) {
	tree, err := parser.ParseFile(nil, file, moduleHeader+source+"\n})", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	program, err := goja.CompileAST(tree, false)
	if err != nil {
		return nil, err
	}
	return e.vm.RunProgram(program)
}

// compileScript throws a SyntaxError that carries its own file and line.
func (e *engine) compileScript(file, source string) (goja.Value, error) {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	if strings.HasPrefix(source, "#!") {
		source = "//" + source
	}
	compiled, err := e.compile(file, source)
	message, line := explainSyntax(err)
	if message == "" {
		return compiled, err
	}
	lines := strings.Split(strings.TrimRight(source, "\n"), "\n")
	if line > len(lines) {
		message = "The file ends too early. Look for a bracket or quote that is not closed"
		line = len(lines)
	}
	words := strings.Fields(lines[max(line, 1)-1])
	if len(words) > 0 && (words[0] == "import" || words[0] == "export") {
		message = "import and export are not supported. Use require() and exports.aiTool"
	}
	thrown, err := e.vm.New(e.vm.Get("SyntaxError"), e.vm.ToValue(message+"."))
	if err != nil {
		return nil, err
	}
	_ = thrown.Set("fileName", file)
	_ = thrown.Set("lineNumber", line)
	// This is how a Go function throws a JavaScript value.
	panic(thrown)
}

// explainSyntax returns no message for an error that is not about syntax.
func explainSyntax(err error) (message string, line int) {
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && syntax.File != nil {
		return syntax.Message, syntax.File.Position(syntax.Offset).Line
	}
	list, ok := errors.AsType[parser.ErrorList](err)
	if !ok {
		return "", 0
	}
	first := list[0]
	line = first.File.Position(first.Offset).Line
	if strings.Contains(first.Message, "ILLEGAL") {
		if stray := strayCharacter(first.File.Source()[first.Offset:]); stray != "" {
			return stray, line
		}
	}
	return first.Message, line
}

// strayCharacter names what a Japanese keyboard or a word processor left at the start of code.
func strayCharacter(code string) string {
	stray, size := utf8.DecodeRuneInString(code)
	if size == 0 || stray <= unicode.MaxASCII {
		return ""
	}
	return fmt.Sprintf("The character %c (%U) cannot be used outside a string. Type the half-width one", stray, stray)
}

func (e *engine) failure(err error) *ScriptError {
	if interrupted, ok := errors.AsType[*goja.InterruptedError](err); ok {
		e.stopped = true
		return placed(&ScriptError{Message: fmt.Sprint(interrupted.Value())}, interrupted.Stack())
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return placed(&ScriptError{Message: stackOverflow}, overflow.Stack())
	}
	exception, ok := errors.AsType[*goja.Exception](err)
	if !ok {
		return &ScriptError{Message: err.Error()}
	}
	failure := e.explain(exception.Value())
	if failure.Message == "" {
		failure.Message = "The script threw an error with no message."
	}
	failure.Message = text.Shorten(failure.Message, maxErrorLength)
	return placed(failure, exception.Stack())
}

// explain asks api/main.js to word a thrown value. The result is empty if that fails too.
func (e *engine) explain(thrown goja.Value) *ScriptError {
	failure := &ScriptError{}
	main := e.modules["main.js"]
	if main == nil {
		return failure
	}
	explain, ok := goja.AssertFunction(main.Get("exports").ToObject(e.vm).Get("explain"))
	if !ok {
		return failure
	}
	if explained, err := explain(goja.Undefined(), thrown); err == nil {
		_ = json.Unmarshal([]byte(explained.String()), failure)
	}
	return failure
}

// placed gives a failure the innermost line that the package's author wrote.
func placed(failure *ScriptError, stack []goja.StackFrame) *ScriptError {
	for _, frame := range stack {
		if name := frame.SrcName(); failure.File == "" && name != "" && !strings.HasPrefix(name, "<") {
			failure.File, failure.Line = name, frame.Position().Line
		}
	}
	return failure
}
