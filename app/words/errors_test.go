package words

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode"

	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog"
)

func TestErrorsAreExplainedInJapanese(t *testing.T) {
	i18n.Choose("ja")
	defer i18n.Choose("en")
	isJapanese := func(text string) bool {
		return strings.ContainsFunc(text, func(char rune) bool { return unicode.In(char, unicode.Hiragana, unicode.Katakana, unicode.Han) })
	}
	for _, err := range []error{
		errors.New("nobody foresaw this"),
		fmt.Errorf("open: %w", fs.ErrPermission),
		fmt.Errorf("open: %w", fs.ErrNotExist),
		backlog.Errorf(backlog.BadKey, "refused"),
		backlog.Errorf(backlog.Rejected, "refused"),
	} {
		if explained := Explain(err); !isJapanese(explained.Summary) || !isJapanese(explained.Advice) {
			t.Errorf("%v gave %+v", err, explained)
		}
	}
}

func TestAProxyThatWantsALoginIsNamed(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	defer proxy.Close()
	noSecret := func(context.Context) (string, error) { return "", nil }
	transport, err := backlog.NewTransport(proxy.URL, noSecret)
	if err != nil {
		t.Fatal(err)
	}
	_, err = backlog.NewClient("https://space.test", noSecret, transport).Session(backlog.Guard{}).CheckKey(t.Context())
	if explained := Explain(err); explained.Summary != "The proxy wants a login" {
		t.Errorf("%v gave %+v", err, explained)
	}
}
