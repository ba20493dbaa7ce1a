# Translated from text 581e5a7d.
note: AI モデルによる翻訳
title: ステートを通るデータの流れ：JSONPath と JSONata
steps:
  - say: JSONPath では、Task の入力は 5 つのフィールドを順に通ります。InputPath、Parameters、そして呼び出しの後に ResultSelector、ResultPath、OutputPath です。右にあるのが Quote の入力です。定義を見てみましょう。
    then: InputPath が入力を `$.order` に絞り込みます。Parameters はその残りからリクエストを作るので、ここでの `$.grams` は `$.order.grams` のことです。
  - say: Quote の InputPath は `trace` を除外します。ResultPath は `$.postage` です。
    ask: Quote の出力に `trace` は残るでしょうか？
    choices: [はい, いいえ]
    then: ResultPath が結果を入れる先は、InputPath で絞り込む前の、ステートの元の入力です。InputPath は、呼び出しから見える範囲を狭めるだけです。
  - say: Why タブには、各段階を通った後のペイロードが表示されます。`z` で画面いっぱいに広げられます。
    then: "`j` と `k` でスクロールできます。Lambda は応答を `Payload` と `StatusCode` で包み、ResultSelector はそこから cents だけを残します。"
  - say: Book には ResultPath がなく、OutputPath は `$.Payload` です。
    ask: 実行の出力には何が入るでしょうか？
    choices: [注文とラベル, ラベルだけ]
    then: ResultPath のデフォルトは `$` なので、結果が入力全体を置き換えます。後続のステートが注文を必要としても、もう残っていません。
  - say: JSONata のフィールドは Arguments と Output の 2 つだけで、ほかのデータは変数で運びます。Remember は `$customer` に代入し、買い物かごだけを出力します。
    ask: 次のステートでも顧客を参照できるでしょうか？
    choices: [はい, いいえ]
    then: 入力は買い物かごだけですが、変数は代入したステートが終わっても残ります。このタブには、カーソルの時点の各変数と、それを代入したステートが表示されます。
  - say: Get tier は `$states.result` から `$tier` に代入し、入力をそのまま渡します。Choice の gold のルールは `$discount` を 0.1 にします。Map の中へ進みましょう。
    ask: 反復の中で、`$discount` の値はどうなるでしょうか？
    choices: [0, 0.1, 未定義]
    then: 反復からは、外側のスコープの変数を参照できます。項目ごとに値を持たせる必要はありません。
  - say: Map は結果を `$total` に合計します。最後まで実行しましょう。
    then: 請求書の顧客、ランク、合計は、どれも変数から取ったものです。
  - say: 落とし穴が 1 つあります。`$price` は 10 です。このステートは Assign でそれを 2 倍にし、`$price` を出力します。
    ask: 出力はいくつでしょうか？
    then: ステート内の式はどれも、そのステートに入った時点の変数を参照します。新しい値の 20 が見えるのは、後続のステートからです。
advice: JSONPath では、入力を捨てるつもりがない限り、各 Task に ResultPath を付けましょう。JSONata では、後で必要な値を変数に入れ、ペイロードを小さく保ちます。パスの評価に失敗したら、`w` で対象のデータを確認できます。
