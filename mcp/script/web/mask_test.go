package web

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func inASCIIJSON(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&escaped, `\u%04X`, unit)
	}
	return escaped.String()
}

var echoes = map[string]func(string) string{
	"as sent":         func(text string) string { return text },
	"query":           url.QueryEscape,
	"path":            url.PathEscape,
	"query twice":     func(text string) string { return url.QueryEscape(url.QueryEscape(text)) },
	"lower-case hex":  func(text string) string { return strings.ToLower(url.QueryEscape(text)) },
	"JSON":            inJSON,
	"JSON twice":      func(text string) string { return inJSON(inJSON(text)) },
	"JSON of a query": func(text string) string { return inJSON(url.QueryEscape(text)) },
	"JSON as PHP":     func(text string) string { return strings.ReplaceAll(inJSON(text), "/", `\/`) },
	"JSON in ASCII":   inASCIIJSON,
	"HTML":            html.EscapeString,
	"hexadecimal":     func(text string) string { return hex.EncodeToString([]byte(text)) },
}

var secretTexts = rapid.StringMatching(`Zq[a-zA-Z0-9/+=&%"\\<> _.:日本😀-]{8,40}Qz`)

func TestEveryEchoOfASecretIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := secretTexts.Draw(t, "secret")
		hide := newMasker(map[string]Secret{"token": {Value: secret}})
		for name, echo := range echoes {
			if got := hide.mask("before " + echo(secret) + " after"); got != "before "+Mask+" after" {
				t.Fatalf("%s: %q", name, got)
			}
		}
	})
}

func TestBase64AroundASecretIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := secretTexts.Draw(t, "secret")
		before := rapid.StringMatching(`[a-z: ]{0,7}`).Draw(t, "before")
		hide := newMasker(map[string]Secret{"token": {Value: secret}})
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			for _, inner := range []string{secret, url.QueryEscape(secret), inJSON(secret)} {
				encoded := encoding.EncodeToString([]byte(before + inner + "}"))
				for _, echo := range []string{encoded, url.QueryEscape(encoded), encoded[:14] + "\r\n" + encoded[14:]} {
					// What is left is the text around the secret, and one shared character on each side.
					if got := hide.mask(echo); !strings.Contains(got, Mask) || len(got) > len(Mask)+len(before)*4/3+18 {
						t.Fatalf("%q became %q", echo, got)
					}
				}
			}
		}
	})
}

func TestTheTokensOfAnAddressAreMaskedAndItsWordsAreNot(t *testing.T) {
	hide := newMasker(map[string]Secret{"hook": {Value: "https://chat.example/services/T01/abcdefghijklmnop?sig=0123456789abcdef"}})
	got := hide.mask(`services: no abcdefghijklmnop, 0123456789abcdef or /services/T01/abcdefghijklmnop?sig=0123456789abcdef`)
	if want := "services: no <***>, <***> or <***>"; got != want {
		t.Errorf("got %q", got)
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`%25\\\u00e9&amp;`, "tok/en+1")
	f.Fuzz(func(t *testing.T, text, secret string) {
		secret = "Zq" + secret[:min(len(secret), 12)] + "Qz"
		if got := newMasker(map[string]Secret{"": {Value: secret}}).mask(text + " " + secret); strings.Contains(got, secret) {
			t.Errorf("%q is still in %q", secret, got)
		}
	})
}
