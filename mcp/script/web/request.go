package web

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Request is what a script asks for. It names secrets and never holds one, so it can be stored.
type Request struct {
	Method string `json:"method"`
	// Address is the connection's URL and then the call's URI, which are joined as plain text.
	Address []Value `json:"address"`
	Query   []Pair  `json:"query,omitempty"`
	Headers []Pair  `json:"headers,omitempty"`
	// At most one of Body, Form and Parts is set.
	Body      string `json:"body,omitempty"`
	Form      []Pair `json:"form,omitempty"`
	Parts     []Part `json:"parts,omitempty"`
	TimeoutMS int64  `json:"timeout,omitempty"`
}

// Value is Text, followed by the secret setting that Secret names, if any.
type Value struct {
	Text   string `json:"text,omitempty"`
	Secret string `json:"secret,omitempty"`
	// IsLogin sends the whole as a basic login, of which Text has the name and the colon.
	IsLogin bool `json:"login,omitempty"`
}

// Pair is a header, or a field of a query or a form.
type Pair struct {
	Name  string `json:"name"`
	Value Value  `json:"value"`
}

// Part is a field or a text file of a multipart body.
type Part struct {
	Name        string `json:"name"`
	FileName    string `json:"fileName,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	Content     string `json:"content"`
}

// Secret is the value of a secret setting, and the one origin that may get it.
type Secret struct {
	Value string
	// Origin is empty while none is chosen.
	Origin Origin
}

var methods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions,
}

// ownHeaders steer the connection, so a script's are left out. With Accept-Encoding
// or Range, a secret could come back in a form that we do not recognise.
var ownHeaders = []string{
	"Host", "Connection", "Content-Length", "Transfer-Encoding", "Te", "Trailer", "Upgrade", "Expect",
	"Proxy-Authorization", "Proxy-Connection", "Accept-Encoding", "Range",
}

// IsRead reports whether the request only reads.
func (r Request) IsRead() bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// builder makes the request that leaves, with the secrets put in.
type builder struct {
	secrets map[string]Secret
	origin  Origin
	// used are the keys of the secrets that the request carries.
	used []string
	// logins are the basic logins that hold a secret, in base64 as they are sent.
	logins []string
}

func (b *builder) build(ctx context.Context, request Request) (*http.Request, error) {
	if !slices.Contains(methods, request.Method) {
		return nil, fmt.Errorf("the method %.20q is not supported. Use one of %s", request.Method, strings.Join(methods, ", "))
	}
	address, err := b.address(request.Address)
	if err != nil {
		return nil, err
	}
	if len(request.Query) > 0 {
		address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+b.encode(request.Query), "&")
	}
	if len(address.String()) > maxAddressBytes {
		return nil, fmt.Errorf("the address is over the limit of %d KB. Send the data as the payload", maxAddressBytes>>10)
	}
	body, contentType, err := b.body(request)
	if err != nil {
		return nil, err
	}
	if len(body) > maxRequestBytes {
		return nil, fmt.Errorf("the payload is over the limit of %d MB. Send less at once", maxRequestBytes>>20)
	}
	built, err := http.NewRequestWithContext(ctx, request.Method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errNotAnAddress
	}
	if built.Header, err = b.headers(request.Headers); err != nil {
		return nil, err
	}
	// Only we know a multipart body's boundary.
	if contentType != "" && (built.Header.Get("Content-Type") == "" || len(request.Parts) > 0) {
		built.Header.Set("Content-Type", contentType)
	}
	return built, nil
}

// address takes a secret only as the start of the address, and only if the rest keeps its origin.
// Otherwise a token could end up in a host name, and so in an error or a name server's log.
func (b *builder) address(parts []Value) (*url.URL, error) {
	var joined string
	var secretOrigin Origin
	for _, part := range parts {
		if part.Secret != "" {
			origin, isAddress := OriginOfAddress(b.secrets[part.Secret].Value)
			if !isAddress || joined+part.Text != "" {
				return nil, fmt.Errorf("the secret %s can be used in an address only if it is the whole start of one, "+
					"from https:// on", part.Secret)
			}
			secretOrigin = origin
		}
		joined += b.reveal(part)
	}
	address, origin, err := parseAddress(strings.TrimSpace(joined))
	if secretOrigin != "" && origin != secretOrigin {
		return nil, errors.New("what follows a secret address must be a path or a query")
	}
	if err != nil {
		return nil, err
	}
	b.origin = origin
	address.RawQuery = escapeQuery(address.RawQuery)
	return address, nil
}

// escapeQuery encodes the spaces and Japanese that a script wrote into an address as they are.
func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, character := range []byte(query) {
		if character <= ' ' || character > '~' {
			fmt.Fprintf(&escaped, "%%%02X", character)
		} else {
			escaped.WriteByte(character)
		}
	}
	return escaped.String()
}

func (b *builder) reveal(value Value) string {
	text := value.Text
	if value.Secret != "" {
		b.used = append(b.used, value.Secret)
		text += b.secrets[value.Secret].Value
	}
	if !value.IsLogin {
		return text
	}
	login := base64.StdEncoding.EncodeToString([]byte(text))
	if value.Secret != "" {
		b.logins = append(b.logins, login)
	}
	return "Basic " + login
}

// encode keeps the script's order, which url.Values would not.
func (b *builder) encode(pairs []Pair) string {
	fields := make([]string, len(pairs))
	for i, pair := range pairs {
		fields[i] = url.QueryEscape(pair.Name) + "=" + url.QueryEscape(b.reveal(pair.Value))
	}
	return strings.Join(fields, "&")
}

func (b *builder) headers(pairs []Pair) (http.Header, error) {
	headers := http.Header{}
	size := 0
	for _, pair := range pairs {
		if slices.Contains(ownHeaders, http.CanonicalHeaderKey(pair.Name)) {
			continue
		}
		value := b.reveal(pair.Value)
		if !httpguts.ValidHeaderFieldName(pair.Name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %.60q has a line break or another character that HTTP does not allow", pair.Name)
		}
		size += len(pair.Name) + len(value)
		headers.Add(pair.Name, value)
	}
	if size > maxHeaderBytes {
		return nil, fmt.Errorf("the headers are over the limit of %d KB", maxHeaderBytes>>10)
	}
	if headers.Get("User-Agent") == "" {
		headers.Set("User-Agent", "backlog-mcp")
	}
	return headers, nil
}

func (b *builder) body(request Request) (body []byte, contentType string, err error) {
	switch {
	case len(request.Parts) > 0:
		return multipartBody(request.Parts)
	case len(request.Form) > 0:
		return []byte(b.encode(request.Form)), "application/x-www-form-urlencoded", nil
	case request.Body == "":
		return nil, "", nil
	case json.Valid([]byte(request.Body)):
		return []byte(request.Body), "application/json", nil
	}
	return []byte(request.Body), "text/plain; charset=utf-8", nil
}

func multipartBody(parts []Part) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for _, part := range parts {
		if strings.ContainsAny(part.Name+part.FileName+part.ContentType, "\r\n") {
			return nil, "", errors.New("the name or type of a part has a line break")
		}
		if err := writePart(writer, part); err != nil {
			return nil, "", err
		}
	}
	err = writer.Close()
	return buffer.Bytes(), writer.FormDataContentType(), err
}

func writePart(writer *multipart.Writer, part Part) error {
	if part.FileName == "" {
		return writer.WriteField(part.Name, part.Content)
	}
	header := textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition(part.Name, part.FileName)}}
	if part.ContentType != "" {
		header.Set("Content-Type", part.ContentType)
	}
	file, err := writer.CreatePart(header)
	if err != nil {
		return err
	}
	_, err = file.Write([]byte(part.Content))
	return err
}

// checkSecrets refuses a request that would take a secret anywhere but to its own origin.
func (b *builder) checkSecrets() error {
	for _, key := range b.used {
		secret, isSet := b.secrets[key]
		switch {
		case !isSet:
			return fmt.Errorf("the secret %s is not set, so nothing was sent. The user can set it in the app", key)
		case secret.Origin == "":
			return fmt.Errorf("no origin is chosen for the secret %s, so nothing was sent. The user can choose one in the app", key)
		case secret.Origin != b.origin:
			return fmt.Errorf("the secret %s goes only to %s, so nothing was sent to %s", key, secret.Origin, b.origin)
		}
	}
	return nil
}
