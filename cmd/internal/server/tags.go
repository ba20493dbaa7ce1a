package server

import (
	"cmp"
	"slices"
	"strings"

	"stepback/cmd/internal/api"
	"stepback/history/lazy"
)

const maxTags, maxTagKey, maxTagValue = 50, 128, 256

type tag struct {
	Key   *string `json:"key"`
	Value *string `json:"value"`
}

var tagText = lazy.Regexp(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)

// withTags is a new list, sorted by key.
func withTags(old, added []tag) ([]tag, error) {
	tags := slices.Clone(old)
	for _, t := range added {
		if err := cmp.Or(api.CheckLength("tags.key", t.Key, 1, maxTagKey), api.CheckLength("tags.value", t.Value, 0, maxTagValue)); err != nil {
			return nil, err
		}
		if t.Value == nil || !tagText().MatchString(*t.Key+*t.Value) {
			return nil, invalid("A tag needs a key and a value, of letters, digits, spaces and _ . : / = + - @")
		}
		at, found := slices.BinarySearchFunc(tags, *t.Key, func(t tag, key string) int { return strings.Compare(*t.Key, key) })
		if found {
			tags[at] = t
		} else if tags = slices.Insert(tags, at, t); len(tags) > maxTags {
			return nil, refuse("TooManyTags", "A resource has at most %d tags.", maxTags)
		}
	}
	return tags, nil
}

type tagRequest struct {
	ARN  *string  `json:"resourceArn"`
	Tags []tag    `json:"tags"`
	Keys []string `json:"tagKeys"`
}

type tagList struct {
	Tags []tag `json:"tags"`
}

// tagsOf points to the tags of a machine or an activity. Versions and aliases have none.
func (c *catalog) tagsOf(text *string) (*[]tag, error) {
	arn, err := parseARN("resourceArn", text, "stateMachine", "activity")
	if err != nil {
		return nil, err
	}
	if len(arn.Resource) > 2 {
		return nil, refuse("InvalidArn", "Invalid Arn: 'Resource type not valid in this context: %s'", *text)
	}
	if m := c.machines[arn.Name()]; m != nil && m.arn == *text {
		return &m.tags, nil
	}
	if a := c.activities[arn.Name()]; a != nil && a.ARN == *text {
		return &a.tags, nil
	}
	return nil, refuse("ResourceNotFound", "Resource not found: '%s'", *text)
}

func (c *catalog) tagResource(in tagRequest) (empty, error) {
	tags, err := c.tagsOf(in.ARN)
	if err != nil {
		return empty{}, err
	}
	all, err := withTags(*tags, in.Tags)
	if err == nil {
		*tags = all
	}
	return empty{}, err
}

func (c *catalog) untagResource(in tagRequest) (empty, error) {
	tags, err := c.tagsOf(in.ARN)
	if err == nil {
		*tags = slices.DeleteFunc(slices.Clone(*tags), func(t tag) bool { return slices.Contains(in.Keys, *t.Key) })
	}
	return empty{}, err
}

func (c *catalog) listTags(in tagRequest) (tagList, error) {
	tags, err := c.tagsOf(in.ARN)
	if err != nil {
		return tagList{}, err
	}
	return tagList{*tags}, nil
}
