package emulator

import (
	"encoding/xml"
	"fmt"
	"net/url"
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
)

// SNS alone takes a form and answers in XML, which does not say what is a list, a map or a boolean.
const (
	snsVersion  = "2010-03-31"
	snsLists    = "Endpoints Failed NumberCapabilities PhoneNumbers PlatformApplications Subscriptions Successful Tags Topics phoneNumbers"
	snsMaps     = "Attributes attributes"
	snsBooleans = "IsInSandbox SenderFault isOptedOut"
)

// addToForm flattens a value under a prefix, which is empty or ends in a dot.
func addToForm(form url.Values, prefix string, v payload.Value) {
	switch v := v.(type) {
	case *payload.Array:
		for i, item := range v.Items() {
			addToForm(form, fmt.Sprintf("%smember.%d.", prefix, i+1), item)
		}
	case *payload.Object:
		key, value := "key", "value."
		if strings.HasSuffix(prefix, "MessageAttributes.") {
			key, value = "Name", "Value."
		}
		for i, m := range v.Members() {
			if !strings.HasSuffix(prefix, "Attributes.") {
				addToForm(form, prefix+m.Key+".", m.Value)
				continue
			}
			entry := fmt.Sprintf("%sentry.%d.", prefix, i+1)
			form.Set(entry+key, m.Key)
			addToForm(form, entry+value, m.Value)
		}
	case payload.Null:
	default:
		form.Set(strings.TrimSuffix(prefix, "."), payload.PlainText(v))
	}
}

type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// fromXML is the content of a response's top element, or nil if the text is no such response.
func fromXML(text string) payload.Value {
	var top element
	if xml.Unmarshal([]byte(text), &top) != nil || !strings.HasSuffix(top.XMLName.Local, "Response") {
		return nil
	}
	return top.value()
}

func (e element) value() payload.Value {
	switch name := e.XMLName.Local; {
	case hasWord(snsLists, name):
		return payload.NewArray(lists.Map(e.Children, element.value)...)
	case hasWord(snsBooleans, name):
		return payload.Bool(strings.EqualFold(e.Text, "true"))
	case len(e.Children) == 0 && !hasWord(snsMaps, name):
		return payload.String(e.Text)
	}
	var members []payload.Member
	for _, child := range e.Children {
		m := payload.Member{Key: child.XMLName.Local, Value: child.value()}
		if m.Key == "entry" {
			m = payload.Member{Key: payload.PlainText(payload.Field(m.Value, "key")), Value: payload.String(payload.PlainText(payload.Field(m.Value, "value")))}
		}
		members = append(members, m)
	}
	return payload.NewObject(members...)
}
