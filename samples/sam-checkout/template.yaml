# A SAM project whose real code runs on this computer. From this folder:
#
#   stepback debug template.yaml --handlers
#   stepback run template.yaml --handlers --input '{"orderId": "A-2077"}'    # the approver refuses it
AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31

Parameters:
  ApprovalLimit:
    Type: Number
    Default: 500

Globals:
  Function:
    Runtime: nodejs20.x
    Timeout: 10
    Environment:
      Variables:
        CURRENCY: EUR

Resources:
  Checkout:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachine/checkout.asl.json
      DefinitionSubstitutions:
        LoadArn: !GetAtt Load.Arn
        PriceArn: !GetAtt Price.Arn
        ApproveArn: !GetAtt Approve.Arn
      Policies:
        - LambdaInvokePolicy: {FunctionName: !Ref Load}
        - LambdaInvokePolicy: {FunctionName: !Ref Price}
        - LambdaInvokePolicy: {FunctionName: !Ref Approve}

  Load:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/load/
      Handler: app.handler

  Price:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/price/
      Handler: app.handler
      Runtime: python3.12

  Approve:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/approve/
      Handler: app.handler
      Layers: [!Ref Shared]
      Environment:
        Variables:
          LIMIT: !Ref ApprovalLimit
      Policies:
        - Statement:
            - Effect: Allow
              Action: [states:SendTaskSuccess, states:SendTaskFailure]
              Resource: "*"

  Shared:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: layer/
