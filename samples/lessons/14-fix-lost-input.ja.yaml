# Translated from text 8052cc57.
note: AI モデルによる翻訳
title: 演習：入力を捨ててしまう Catch
steps:
  - say: Ann のカードは拒否されます。Catch の先の Tell customer は、`$.customer` を参照します。
    ask: Ann に通知は届くでしょうか？
    choices: [はい, いいえ]
    then: ハンドラー自体が失敗しました。下の行のとおり、その入力には、エラーしか入っていません。
  - say: "`to` に顧客、`reason` にエラー名を入れて、Tell customer が呼び出されるようにしてください。"
    scenarios:
      - 請求が成功し、だれにも通知しない
      - Ann のカードが拒否される
      - Bob のカードの有効期限が切れている
    hints:
      - 入れる場所を指定しない限り、キャッチャーの出力はエラーだけになります。
      - キャッチャーに `ResultPath` を付けましょう。Tell customer は、エラーを `$.problem` から読みます。
    then: キャッチャーの ResultPath はデフォルトで `$` なので、エラーが入力を置き換えます。エラーを入力に追加するか、必要な値を変数や `$$.Execution.Input` から読みましょう。
advice: ハンドラーはめったに動かないので、誤りは障害のさなかに見つかりがちです。デプロイの前に、各 Task を一度は失敗させましょう。`stepback explore` なら自動で試せます。
