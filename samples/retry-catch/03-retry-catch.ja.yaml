# Translated from text bbdccbb4.
note: AI モデルによる翻訳
title: Retry、バックオフ、Catch と States.ALL の盲点
steps:
  - say: Fetch は毎回 `Api.Busy` で失敗します。1 つ目のリトライアーはこのエラーを指定していて、MaxAttempts は 3 です。MaxAttempts が 1 の 2 つ目も、このエラーに一致します。
    ask: Fetch は何回呼び出されるでしょうか？
    then: MaxAttempts は再試行の回数なので、最初の 1 回に 3 回が加わります。エラーを受け持つのは、最初に一致したリトライアーだけです。それを使い切ると、後ろのリトライアーではなく Catch に進みます。
  - say: このリトライアーは IntervalSeconds が 2、BackoffRate が 3、MaxDelaySeconds が 10 です。
    ask: 各再試行の前に、それぞれ何秒待ったでしょうか？
    then: 待ち時間は毎回 3 倍になりますが、18 秒は上限で 10 秒に抑えられます。失敗から次の呼び出しまでを見てください。0.1 秒から 2.1 秒で 2 秒、2.2 秒から 8.2 秒で 6 秒、8.3 秒から 18.3 秒で 10 秒です。
  - say: その後、キャッチャーがエラーを受け取りました。`ResultPath` は `$.error` です。
    ask: Use cache は入力として何を受け取ったでしょうか？
    choices: [エラーだけ, 入力とエラー]
    then: キャッチャーは、入力にエラーを追加しました。キャッチされたエラーはそこで処理済みとなり、実行は成功しています。
  - say: 今度は Fetch が応答せず、TimeoutSeconds の 5 秒を超えます。2 つ目のリトライアーは、ワイルドカードの `States.TaskFailed` を指定しています。
    ask: タイムアウトは再試行されるでしょうか？
    choices: [はい, いいえ]
    then: "`States.TaskFailed` は `States.Timeout` に一致しません。キャッチャーの `States.ALL` は一致するので、実行はそのまま Use cache に進みました。"
  - say: Fetch の Parameters は `$.url` を参照しますが、この入力にあるのは `link` です。
    ask: "`States.ALL` でキャッチできるでしょうか？"
    choices: [はい, いいえ]
    then: 何にも一致しないパスは `States.Runtime` になり、再試行もキャッチもされません。実行は、呼び出しの前にその場で失敗しました。
  - say: ここでの 30 秒のタイムアウトは、Task ではなくステートマシンのものです。Fetch には 60 秒かかります。
    ask: 実行はどう終わるでしょうか？
    then: ステートマシン自体のタイムアウトは、どのステートもキャッチできません。ハンドラーも後始末も実行されません。
advice: "`States.Timeout` を含め、再試行する価値のあるエラーは名前で指定し、待ち時間に上限を設けましょう。Task のタイムアウトはステートマシンより短くします。フィールドは `IsPresent` で確かめてから参照します。Catch で拾えない失敗もあるので、失敗した実行にはアラームを設定しましょう。"
