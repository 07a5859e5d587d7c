package script

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"backlog-mcp/mcp/script/stored"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/mcp/space"
)

// maxRefused keeps a script from filling the window with origins to allow.
const maxRefused = 10

// ErrSpaceHost is in the chain of the error for an origin that is a connected space.
var ErrSpaceHost = errors.New("a connected Backlog space cannot be allowed, since that would get round the access settings")

// Network says where a package may send requests. It is stored beside the package's settings.
type Network struct {
	Allowed []web.Origin `json:"allowed,omitempty"`
	// Unconfirmed were allowed until the package was replaced. They are refused until the user allows them again.
	Unconfirmed []web.Origin `json:"unconfirmed,omitempty"`
	// Refused are those that the package last tried in vain, oldest first.
	Refused []web.Origin `json:"refused,omitempty"`
	// SecretOrigins has the origin that the user chose for a secret, by the setting's key.
	SecretOrigins map[string]web.Origin `json:"secret_origins,omitempty"`
	// InKeychain are the keys of the secrets that the keychain holds. Asking it could bring up a password prompt.
	InKeychain []string `json:"in_keychain,omitempty"`
	// KeychainID keeps these secrets apart from those of a namesake in another home folder, which shares the keychain.
	KeychainID string `json:"keychain_id,omitempty"`
}

// originOf returns the origin that a secret goes to unless it is itself an address, or "" for none.
func (n Network) originOf(key string) web.Origin {
	if chosen, isChosen := n.SecretOrigins[key]; isChosen {
		return chosen
	}
	if len(n.Allowed) == 1 {
		return n.Allowed[0]
	}
	return ""
}

func (n *Network) choose(key string, origin web.Origin) {
	if n.SecretOrigins == nil {
		n.SecretOrigins = map[string]web.Origin{}
	}
	n.SecretOrigins[key] = origin
}

func (n *Network) forget(origin web.Origin) {
	n.Allowed = without(n.Allowed, origin)
	n.Unconfirmed = without(n.Unconfirmed, origin)
	n.Refused = without(n.Refused, origin)
}

func without[T comparable](items []T, unwanted T) []T {
	return slices.DeleteFunc(items, func(item T) bool { return item == unwanted })
}

func (l *Library) networkFile(name string) string {
	return filepath.Join(l.dataDir(name), "network.json")
}

func (l *Library) changeNetwork(name string, change func(*Network) error) error {
	found, err := l.find(name)
	if err != nil {
		return err
	}
	return stored.Update(l.networkFile(found.Name), change)
}

// CheckOrigin reads an origin as a person types or pastes it, and refuses one that can never be allowed.
func (l *Library) CheckOrigin(typed string) (web.Origin, error) {
	origin, err := web.ParseOrigin(typed)
	if err != nil {
		return "", err
	}
	state, err := l.spaces.State()
	if err == nil && isSpaceHost(state, origin) {
		err = fmt.Errorf("%s: %w", origin, ErrSpaceHost)
	}
	return origin, err
}

// isSpaceHost also counts the stored spaces that this process does not serve.
func isSpaceHost(state space.State, origin web.Origin) bool {
	for _, served := range state.Spaces {
		if origin.IsHostOf(served.URL) {
			return true
		}
	}
	for _, saved := range state.Settings.Spaces {
		if origin.IsHostOf(saved.URL) {
			return true
		}
	}
	return false
}

// Allow lets a package send requests to an origin. The caller has told the user that Backlog's data can go there.
func (l *Library) Allow(name string, origin web.Origin) error {
	origin, err := l.CheckOrigin(string(origin))
	if err != nil {
		return err
	}
	return l.changeNetwork(name, func(network *Network) error {
		network.forget(origin)
		network.Allowed = append(network.Allowed, origin)
		return nil
	})
}

// Deny takes an origin off all of a package's lists. A secret that was chosen for it then goes nowhere.
func (l *Library) Deny(name string, origin web.Origin) error {
	return l.changeNetwork(name, func(network *Network) error {
		network.forget(origin)
		return nil
	})
}

// noteRefusal records a refused origin, so that the window can offer to allow it.
func (l *Library) noteRefusal(name string, origin web.Origin) error {
	return stored.Update(l.networkFile(name), func(network *Network) error {
		if slices.Contains(network.Allowed, origin) || slices.Contains(network.Unconfirmed, origin) {
			return nil
		}
		refused := without(network.Refused, origin)
		refused = append(refused, origin)
		network.Refused = refused[max(0, len(refused)-maxRefused):]
		return nil
	})
}

// suspendNetwork is for a package that is about to get new code, which the user has not trusted yet.
func (l *Library) suspendNetwork(incoming installed) error {
	current, err := stored.Read[Network](l.networkFile(incoming.Name))
	if err != nil || len(current.Allowed)+len(current.Refused) == 0 {
		return err
	}
	// Settings that cannot be read are reported with the package.
	declared, _ := incoming.folder.Settings()
	return stored.Update(l.networkFile(incoming.Name), func(network *Network) error {
		// The secrets stay with their origin, and do not pass to the first one that the new code is allowed.
		keys := slices.Clone(network.InKeychain)
		for _, secret := range l.secretsOf(incoming.Name, declared, *network) {
			if secret.FromVariable {
				keys = append(keys, secret.Key)
			}
		}
		for _, key := range keys {
			if origin := network.originOf(key); origin != "" {
				network.choose(key, origin)
			}
		}
		network.Unconfirmed = append(network.Unconfirmed, network.Allowed...)
		network.Allowed, network.Refused = nil, nil
		return nil
	})
}
