package words

import (
	"crypto/tls"
	"errors"
	"io/fs"
	"net"
	"syscall"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog"
)

// Error is an error that is already in the user's language.
type Error string

func (e Error) Error() string { return string(e) }

// Explanation is an error for a person. Summary and Advice are in their language.
type Explanation struct {
	Summary, Advice string
	// Original is the error's own text, in English, where it adds facts.
	Original string
}

// Explain words an error by its kind.
func Explain(err error) Explanation {
	if own, ok := errors.AsType[Error](err); ok {
		return Explanation{Advice: string(own)}
	}
	reason := ReasonOf(err)
	summary, advice := reasonWords(reason)
	switch {
	case errors.Is(err, clients.ErrChanged):
		return Explanation{Summary: i18n.T("The file changed meanwhile"), Advice: i18n.T("Nothing was written. Try again.")}
	case errors.Is(err, backlog.ErrProxyLogin):
		return Explanation{
			Summary: i18n.T("The proxy wants a login"),
			Advice:  i18n.T("Under Settings, Network, write it as http://name:password@proxy.example.com:8080."),
		}
	case errors.Is(err, backlog.ErrProxyRefused):
		return Explanation{
			Summary: i18n.T("The proxy refuses to connect to Backlog"),
			Advice:  i18n.T("Ask whoever runs your network to allow your space's address."),
		}
	case errors.Is(err, backlog.ErrGateway):
		return Explanation{
			Summary: i18n.T("A gateway answered in place of Backlog"),
			Advice:  i18n.T("Your key may well be right. Sign in to your network or VPN, or ask whoever runs it."),
		}
	case reason == string(backlog.Network):
		return Explanation{Summary: summary, Advice: networkCause(err) + advice}
	case reason == string(backlog.BadKey) || reason == ReasonNoKey:
		return Explanation{Summary: summary, Advice: advice}
	case summary == "":
		summary, advice = fileWords(err)
	}
	return Explanation{summary, advice, err.Error()}
}

// Sentence is an explanation as one text.
func Sentence(err error) string {
	explained := Explain(err)
	if explained.Original == "" {
		return explained.Advice
	}
	return explained.Advice + "\n" + Technical(err)
}

// Technical is an error's own text, marked as such since it is not translated.
func Technical(err error) string { return i18n.T("Technical details: %s", err.Error()) }

func fileWords(err error) (summary, advice string) {
	_, inClientFile := errors.AsType[*clients.FileError](err)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return i18n.T("No permission for a file or folder"), i18n.T("Check that it belongs to you and is not read-only.")
	case errors.Is(err, fs.ErrNotExist):
		return i18n.T("A file or folder is missing"), i18n.T("It may have been moved or deleted.")
	case errors.Is(err, syscall.ENOSPC):
		return i18n.T("The disk is full"), i18n.T("Free some space and try again.")
	case inClientFile:
		return i18n.T("The config file cannot be edited"), i18n.T("The file is left alone. Copy the config and paste it in by hand.")
	}
	return i18n.T("Something went wrong"), i18n.T("Try again. If it goes on, run Diagnosis under Settings.")
}

// networkCause is a line for the causes that a person can act on, or nothing.
func networkCause(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return i18n.T("This computer does not trust the server's certificate.") + "\n"
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return i18n.T("No server of that name was found.") + "\n"
	}
	return ""
}
