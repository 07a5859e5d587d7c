package script

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/script/stored"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/settings/keychain"
)

// maxSecretBytes is what every system's keychain takes.
const maxSecretBytes = 2500

// Secret is a secret setting, without its value, which nobody can read back.
type Secret struct {
	Key, Title, Description string
	Required                bool
	IsSet                   bool
	// Variable is the environment variable that can give it, and FromVariable is whether it does here.
	Variable     string
	FromVariable bool
	// Origin is where it may be sent: the chosen one, or else the only allowed one. Empty is nowhere.
	Origin web.Origin

	account string
}

// SecretsFor returns the keys of the secrets that would go to an origin once it is allowed.
func (p Package) SecretsFor(origin web.Origin) []string {
	var keys []string
	for _, secret := range p.Secrets {
		isFirstOrigin := secret.Origin == "" && len(p.Network.Allowed) == 0
		if isFirstOrigin || secret.Origin == origin {
			keys = append(keys, secret.Key)
		}
	}
	return keys
}

// secretVariable names the environment variable of a package's secret.
func secretVariable(name, key string) string {
	return "BACKLOG_MCP_SECRET_" + strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, name+"_"+key)
}

func (n Network) account(name, key string) string {
	return "tool " + name + " " + key + " " + n.KeychainID
}

// tidySecret drops what copying and pasting leaves around a value.
func tidySecret(value string) string {
	return strings.TrimFunc(value, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// secretsOf describes the secrets among a package's settings. It does not ask the keychain.
func (l *Library) secretsOf(name string, declared []pack.Setting, network Network) []Secret {
	var secrets []Secret
	for _, setting := range declared {
		if !setting.IsSecret() {
			continue
		}
		secret := Secret{
			Key: setting.Key, Title: setting.Label(), Description: setting.Description, Required: setting.Required,
			Variable: secretVariable(name, setting.Key), Origin: network.originOf(setting.Key), account: network.account(name, setting.Key),
		}
		fromVariable := tidySecret(l.store.Getenv(secret.Variable))
		secret.FromVariable = fromVariable != ""
		secret.IsSet = secret.FromVariable || slices.Contains(network.InKeychain, setting.Key)
		if own, isAddress := web.OriginOfAddress(fromVariable); isAddress {
			secret.Origin = own
		}
		secrets = append(secrets, secret)
	}
	return secrets
}

// secretValues reads the secrets that are set, for the parent to put into requests.
func (l *Library) secretValues(ctx context.Context, secrets []Secret) (map[string]web.Secret, error) {
	values := map[string]web.Secret{}
	for _, secret := range secrets {
		if !secret.IsSet {
			continue
		}
		value := tidySecret(l.store.Getenv(secret.Variable))
		if !secret.FromVariable {
			var err error
			value, err = l.store.Secret(ctx, secret.account)
			if errors.Is(err, keychain.ErrNotFound) {
				continue
			}
			if err != nil {
				return nil, fmt.Errorf("the secret %s cannot be read: %w", secret.Key, err)
			}
		}
		values[secret.Key] = web.Secret{Value: value, Origin: secret.Origin}
	}
	return values, nil
}

// findSecret returns the package that has a secret setting with this key.
func (l *Library) findSecret(name, key string) (installed, error) {
	found, err := l.find(name)
	if err != nil {
		return installed{}, err
	}
	declared, err := found.folder.Settings()
	if err != nil {
		return installed{}, err
	}
	setting, err := settingCalled(declared, key)
	if err == nil && !setting.IsSecret() {
		err = fmt.Errorf("the setting %s is not a secret", key)
	}
	return found, err
}

// SetSecret keeps a secret setting in the keychain, or removes it if value is blank.
// A secret that is a whole address, such as a webhook's, can go only to that address's origin.
func (l *Library) SetSecret(ctx context.Context, name, key, value string) error {
	found, err := l.findSecret(name, key)
	if err != nil {
		return err
	}
	value = tidySecret(value)
	switch {
	case len(value) > maxSecretBytes:
		return fmt.Errorf("the secret %s was not saved: it is over the limit of %d bytes", key, maxSecretBytes)
	case strings.ContainsFunc(value, unicode.IsControl):
		return fmt.Errorf("the secret %s was not saved: it must be one line", key)
	}
	return stored.Update(l.networkFile(found.Name), func(network *Network) error {
		if network.KeychainID == "" {
			network.KeychainID = rand.Text()
		}
		if err := l.saveInKeychain(ctx, network.account(found.Name, key), value); err != nil {
			return fmt.Errorf("the secret %s was not saved: %w. Unlock it, or set %s, which needs no keychain",
				key, err, secretVariable(found.Name, key))
		}
		network.InKeychain = without(network.InKeychain, key)
		if value == "" {
			delete(network.SecretOrigins, key)
			return nil
		}
		network.InKeychain = append(network.InKeychain, key)
		if own, isAddress := web.OriginOfAddress(value); isAddress {
			network.choose(key, own)
		}
		return nil
	})
}

func (l *Library) saveInKeychain(ctx context.Context, account, value string) error {
	if value == "" {
		return l.store.DeleteSecret(ctx, account)
	}
	return l.store.SetSecret(ctx, account, value)
}

// ChooseSecretOrigin says which of a package's allowed origins gets a secret.
func (l *Library) ChooseSecretOrigin(name, key string, origin web.Origin) error {
	found, err := l.findSecret(name, key)
	if err != nil {
		return err
	}
	return stored.Update(l.networkFile(found.Name), func(network *Network) error {
		if !slices.Contains(network.Allowed, origin) {
			return fmt.Errorf("%s is not allowed for %s, so it cannot get a secret", origin, found.Name)
		}
		network.choose(key, origin)
		return nil
	})
}

// deleteSecrets empties the keychain of a package's secrets.
func (l *Library) deleteSecrets(ctx context.Context, network Network, name string) error {
	for _, key := range network.InKeychain {
		if err := l.store.DeleteSecret(ctx, network.account(name, key)); err != nil {
			return fmt.Errorf("its secret %s is still in the keychain: %w", key, err)
		}
	}
	return nil
}
