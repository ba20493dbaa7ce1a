package emulator

import (
	"slices"
	"strings"
)

// A service is how an API is called, and how Step Functions names it. Its lists are words with spaces between.
type service struct {
	name, sdkName       string // in a Resource: optimized, and after aws-sdk:
	optimizedActions    string
	target, contentType string // with no target, the protocol is a form answered in XML

	// Optimized integrations name errors as the Java SDK 1 does, and the others as the Java SDK 2 does.
	optimizedPrefix, optimizedService, optimizedError string
	sdkPrefix                                         string
	// errors have a class of their own. Any other is the service's general exception.
	errors string
}

var services = []service{{
	name: "dynamodb", sdkName: "dynamodb", optimizedActions: "getItem putItem updateItem deleteItem",
	target: "DynamoDB_20120810", contentType: "application/x-amz-json-1.0",
	optimizedPrefix: "DynamoDB", optimizedService: "AmazonDynamoDBv2", optimizedError: "AmazonDynamoDBException", sdkPrefix: "DynamoDb",
	errors: `BackupInUse BackupNotFound ConditionalCheckFailed ContinuousBackupsUnavailable DuplicateItem ExportConflict ExportNotFound
		GlobalTableAlreadyExists GlobalTableNotFound IdempotentParameterMismatch ImportConflict ImportNotFound IndexNotFound InternalServerError
		InvalidExportTime InvalidRestoreTime ItemCollectionSizeLimitExceeded LimitExceeded PointInTimeRecoveryUnavailable PolicyNotFound
		ProvisionedThroughputExceeded ReplicaAlreadyExists ReplicaNotFound ReplicatedWriteConflict RequestLimitExceeded ResourceInUse
		ResourceNotFound TableAlreadyExists TableInUse TableNotFound Throttling TransactionCanceled TransactionConflict TransactionInProgress`,
}, {
	name: "sqs", sdkName: "sqs", optimizedActions: "sendMessage",
	target: "AmazonSQS", contentType: "application/x-amz-json-1.0",
	optimizedPrefix: "SQS", optimizedService: "AmazonSQS", optimizedError: "AmazonSQSException", sdkPrefix: "Sqs",
	errors: `BatchEntryIdsNotDistinct BatchRequestTooLong EmptyBatchRequest InvalidAddress InvalidAttributeName InvalidAttributeValue
		InvalidBatchEntryId InvalidIdFormat InvalidMessageContents InvalidSecurity KmsAccessDenied KmsDisabled KmsInvalidKeyUsage KmsInvalidState
		KmsNotFound KmsOptInRequired KmsThrottled MessageNotInflight OverLimit PurgeQueueInProgress QueueDeletedRecently QueueDoesNotExist
		QueueNameExists ReceiptHandleIsInvalid RequestThrottled ResourceNotFound TooManyEntriesInBatchRequest UnsupportedOperation`,
}, {
	name: "sns", sdkName: "sns", optimizedActions: "publish",
	contentType:     "application/x-www-form-urlencoded; charset=utf-8",
	optimizedPrefix: "SNS", optimizedService: "AmazonSNS", optimizedError: "AmazonSNSException", sdkPrefix: "Sns",
	errors: `AuthorizationError BatchEntryIdsNotDistinct BatchRequestTooLong ConcurrentAccess EmptyBatchRequest EndpointDisabled
		FilterPolicyLimitExceeded InternalError InvalidBatchEntryId InvalidParameter InvalidParameterValue InvalidSecurity InvalidState
		KMSAccessDenied KMSDisabled KMSInvalidState KMSNotFound KMSOptInRequired KMSThrottling NotFound OptedOut PlatformApplicationDisabled
		ReplayLimitExceeded ResourceNotFound StaleTag SubscriptionLimitExceeded TagLimitExceeded TagPolicy Throttled
		TooManyEntriesInBatchRequest TopicLimitExceeded UserError Validation Verification`,
}, {
	name: "events", sdkName: "eventbridge", optimizedActions: "putEvents",
	target: "AWSEvents", contentType: "application/x-amz-json-1.1",
	optimizedPrefix: "EventBridge", optimizedService: "AmazonEventBridge", optimizedError: "AmazonEventBridgeException", sdkPrefix: "EventBridge",
	errors: `AccessDenied ConcurrentModification IllegalStatus Internal InvalidEventPattern InvalidState LimitExceeded ManagedRule
		OperationDisabled PolicyLengthExceeded ResourceAlreadyExists ResourceNotFound Throttling`,
}}

// A task is one operation of a service, by one kind of integration.
type task struct {
	*service
	operation string
	sdk       bool
}

func find(resourceType, action string) *task {
	action = strings.TrimSuffix(action, ".waitForTaskToken")
	for i, s := range services {
		sdk := resourceType == "aws-sdk:"+s.sdkName && action != "" && !strings.Contains(action, ".")
		if sdk || resourceType == s.name && hasWord(s.optimizedActions, action) {
			return &task{&services[i], strings.ToUpper(action[:1]) + action[1:], sdk}
		}
	}
	return nil
}

func hasWord(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
