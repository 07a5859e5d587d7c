package tool

// Flag is an optional yes or no. It is a string in the schema, because some clients send
// false for every boolean that the model left out. true and false are accepted too.
type Flag string

// The values of a Flag. Its zero value means that it was not given.
const (
	Yes Flag = "yes"
	No  Flag = "no"
)

// Bool returns the flag's value, or nil if it was not given.
func (f Flag) Bool() *bool {
	if f == "" {
		return nil
	}
	return new(f == Yes)
}
