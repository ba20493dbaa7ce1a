package emulator

import (
	"strings"
	"time"
	"unicode"

	"stepback/history/lists"
	"stepback/history/payload"
)

// The members of the four APIs that a Task spells or types otherwise than the wire does.
const (
	// ownKeys are maps whose keys are the user's.
	ownKeys = "Attributes MessageAttributes MessageSystemAttributes Tags tags attributes RequestItems Responses UnprocessedItems UnprocessedKeys " +
		"ItemCollectionMetrics ExpressionAttributeNames Expected AttributeUpdates KeyConditions QueryFilter ScanFilter GlobalSecondaryIndexes " +
		"LocalSecondaryIndexes InputPathsMap HeaderParameters QueryStringParameters"
	// itemMembers hold a DynamoDB item, or a list of them.
	itemMembers = "Item Items Key Keys Attributes ExpressionAttributeValues ExclusiveStartKey LastEvaluatedKey ItemCollectionKey"
	// textMembers take a string, so Step Functions writes any other value as JSON.
	textMembers = "MessageBody Message Subject Detail EventPattern Event Input Policy StringValue MessageGroupId MessageDeduplicationId"
	// spelled are the names that aws-sdk: integrations put in PascalCase.
	spelled = "BOOL BS NS NULL SS KMSMasterKeyArn KMSMasterKeyId SSEDescription SSESpecification SSESpecificationOverride SSEType SizeEstimateRangeGB " +
		"AWSAccountId AWSAccountIds MD5OfBody MD5OfMessageAttributes MD5OfMessageBody MD5OfMessageSystemAttributes QueueOwnerAWSAccountId queueUrls " +
		"isOptedOut phoneNumbers ClientID EnableECSManagedTags GraphQLOperation ResourceARN awsvpcConfiguration capacityProvider"
)

// pascalCase spells a member as the Java SDK 2 does: MD5OfBody is Md5OfBody.
func pascalCase(name string) string {
	if name == "NULL" {
		return "Nul"
	}
	letters := []byte(name)
	isUpper := func(i int) bool { return unicode.IsUpper(rune(name[i])) }
	for i := 1; i < len(name); i++ {
		if isUpper(i-1) && (i+1 == len(name) || !unicode.IsLower(rune(name[i+1]))) {
			letters[i] = byte(unicode.ToLower(rune(name[i])))
		}
	}
	return strings.ToUpper(string(letters[:1])) + string(letters[1:])
}

func wireName(name string) string {
	for wire := range strings.FieldsSeq(spelled) {
		if strings.EqualFold(wire, name) || name == "Nul" && wire == "NULL" {
			return wire
		}
	}
	return name
}

func sdkName(name string) string {
	if hasWord(spelled, name) {
		return pascalCase(name)
	}
	return name
}

func isTime(member string) bool {
	return strings.HasSuffix(member, "Time") || strings.HasPrefix(member, "TimeRange")
}

// eachMember maps the members of an object, or of each object in a list.
func eachMember(v payload.Value, change func(payload.Member) payload.Member) payload.Value {
	switch v := v.(type) {
	case *payload.Array:
		return eachItem(v, func(item payload.Value) payload.Value { return eachMember(item, change) })
	case *payload.Object:
		return payload.NewObject(lists.Map(v.Members(), change)...)
	}
	return v
}

func eachItem(list *payload.Array, change func(payload.Value) payload.Value) payload.Value {
	return payload.NewArray(lists.Map(list.Items(), change)...)
}

// eachValue maps the values of a map, or of each map in a list.
func eachValue(v payload.Value, change func(payload.Value) payload.Value) payload.Value {
	return eachMember(v, func(m payload.Member) payload.Member { return payload.Member{Key: m.Key, Value: change(m.Value)} })
}

// request is a Task's parameters as the API takes them.
func (t *task) request(parameters payload.Value) payload.Value {
	if t.name == "sqs" && t.operation == "CreateQueue" && payload.Field(parameters, "Tags") != nil {
		parameters = parameters.(*payload.Object).With("tags", payload.Field(parameters, "Tags"))
	}
	return eachMember(parameters, func(m payload.Member) payload.Member {
		_, isMap := m.Value.(*payload.Object)
		switch m.Key = wireName(m.Key); {
		case t.name == "dynamodb" && hasWord(itemMembers, m.Key):
			m.Value = eachValue(m.Value, attributeValue)
		case isMap && hasWord(ownKeys, m.Key):
			m.Value = eachValue(m.Value, t.request)
		case hasWord(textMembers, m.Key):
			m.Value = payload.String(payload.PlainText(m.Value))
		case isTime(m.Key):
			if at, err := time.Parse(time.RFC3339, payload.PlainText(m.Value)); err == nil {
				m.Value = payload.Float(float64(at.UnixMilli()) / 1000)
			}
		default:
			m.Value = t.request(m.Value)
		}
		return m
	})
}

// attributeValue takes the liberties that Step Functions allows: a bare string for an S, and a boolean in quotes.
func attributeValue(v payload.Value) payload.Value {
	if text, bare := v.(payload.String); bare {
		return payload.ObjectOf("S", text)
	}
	return eachMember(v, func(m payload.Member) payload.Member {
		list, isList := m.Value.(*payload.Array)
		switch m.Key = wireName(m.Key); {
		case m.Key == "M":
			m.Value = eachValue(m.Value, attributeValue)
		case m.Key == "L" && isList:
			m.Value = eachItem(list, attributeValue)
		case m.Key == "BOOL" && hasWord("true false", payload.PlainText(m.Value)):
			m.Value = payload.Bool(payload.PlainText(m.Value) == "true")
		}
		return m
	})
}

// sdkResult is a response as an aws-sdk: integration gives it.
func (t *task) sdkResult(response payload.Value) payload.Value {
	return eachMember(response, func(m payload.Member) payload.Member {
		seconds, isNumber := m.Value.(payload.Number)
		_, isMap := m.Value.(*payload.Object)
		switch {
		case t.name == "dynamodb" && hasWord(itemMembers, m.Key):
			m.Value = eachValue(m.Value, sdkAttributeValue)
		case isMap && m.Key == "Responses": // items, by table
			m.Value = eachValue(m.Value, func(items payload.Value) payload.Value { return eachValue(items, sdkAttributeValue) })
		case isMap && hasWord(ownKeys, m.Key):
			m.Value = eachValue(m.Value, t.sdkResult)
		case isNumber && isTime(m.Key):
			m.Value = payload.String(time.UnixMilli(int64(seconds.Float64() * 1000)).UTC().Format(time.RFC3339Nano))
		default:
			m.Value = t.sdkResult(m.Value)
		}
		return payload.Member{Key: sdkName(m.Key), Value: m.Value}
	})
}

func sdkAttributeValue(v payload.Value) payload.Value {
	return eachMember(v, func(m payload.Member) payload.Member {
		switch m.Key {
		case "M":
			m.Value = eachValue(m.Value, sdkAttributeValue)
		case "L":
			m.Value = sdkAttributeValue(m.Value)
		}
		return payload.Member{Key: sdkName(m.Key), Value: m.Value}
	})
}
