package demo

const maxStoredBytes, maxAttachments = 1, 1

type project struct{}
type attachment struct {
	Name    string
	Size    int
	content func() []byte
}

func fileOf(n string, d []byte) *attachment     { return &attachment{Name: n} }
func (c *call) administers(*project) bool       { return false }
func customFieldParameter(string) (int64, bool) { return 0, false }
func seed(Options) *space {
	return &space{users: []*user{{named: *newNamed(MyID, MyName)}}}
}
func routes() []*route {
	return []*route{on("GET /space", (*call).getSpace), on("GET /users/myself", (*call).getMyself)}
}
