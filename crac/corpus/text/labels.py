"""Words that tell a speaker's label from any other. The lists are model-written."""

ROLES = frozenset(
    """
    user assistant system human ai bot chatbot agent customer client operator caller speaker
    interviewer interviewee host guest moderator doctor patient teacher student me you q a
    question answer frage antwort nutzer benutzer assistent kunde kundin sprecher utilisateur
    réponse usuario usuário asistente assistente cliente agente pregunta respuesta utente gebruiker
    klant bruker użytkownik klient пользователь ассистент клиент оператор вопрос ответ 用户 助手
    mom mum dad mother father grandma grandpa son daughter wife husband boss friend him her
    mama papa mamá papá maman mamma pappa papà mãe pai oma opa tata máma táta мама папа 妈妈 爸爸
    """.split()  # noqa: SIM905
)
"""They name a speaker, although they are common words."""

HEADINGS = frozenset(
    """
    note notes nb ps pps warning caution danger attention important tip tips hint info error errors
    debug warn fatal trace todo fixme bug fix issue problem solution cause reason result results
    output input example examples usage summary abstract overview background context goal purpose
    update updates edit status reminder notice disclaimer spoiler tldr tl;dr fyi btw aside bonus
    subject re fw fwd from to cc bcc date sent time when where who what why how title author
    name surname age address phone tel fax email e-mail mail website url link links source sources
    city country price cost total amount quantity size colour color weight height type category
    tags keywords id version priority owner assignee deadline due topic agenda attendees present
    step part chapter section figure fig table page item task rule exercise lesson day week phase
    option method methods ingredients directions instructions serves yield pros cons pro con verdict
    rating review comment comments feedback details features requirements returns args parameters
    default value key fact idea plan lesson moral story news breaking photo image caption credit
    first second third next then finally also but and so however anyway plus remember again now
    honestly seriously actually basically today yesterday tomorrow before after yes no ok okay
    dear hi hello hey thanks sorry please see expected actual observed symptom workaround
    monday tuesday wednesday thursday friday saturday sunday morning evening role job company
    battery screen display keyboard camera sound audio speakers design build performance speed
    quality comfort fit durability packaging shipping delivery setup software hardware storage
    service food drinks breakfast lunch dinner dessert room rooms staff atmosphere weather sleep
    work health diet travel money budget mood plot gameplay graphics overall downside upside
    akku bildschirm tastatur kamera klang leistung qualität lieferung essen zimmer wetter
    batterie écran clavier autonomie qualité livraison chambre batería pantalla teclado cámara
    sonido diseño calidad envío comida servicio batteria schermo tastiera qualità bateria tela
    batterij scherm batteri skjerm ekran baterie displej батарея аккумулятор экран камера звук
    hinweis achtung warnung wichtig tipp fehler beispiel betreff von datum gesendet zeit ort
    anmerkung bemerkung zusammenfassung beschreibung lösung ergebnis fazit ziel grund quelle titel
    vorname nachname alter adresse telefon preis farbe größe gewicht schritt teil kapitel zutaten
    zubereitung aufgabe thema nachtrag vorteile nachteile aber übrigens kurz merke beruf stadt
    remarque avertissement astuce conseil erreur exemple objet de à pour heure lieu résumé problème
    résultat but titre auteur nom prénom âge téléphone prix couleur taille poids étape chapitre
    ingrédients rappel ville bref nota aviso advertencia importante consejo ejemplo asunto para
    fecha hora lugar resumen problema resultado objetivo fuente título autor nombre apellido edad
    teléfono precio tamaño peso paso capítulo ingredientes ojo ciudad dica erro exemplo assunto data
    resumo fonte nome idade endereço telefone preço cor passo cidade avviso avvertenza suggerimento
    errore esempio oggetto ora luogo risultato titolo autore cognome età indirizzo telefono
    prezzo colore ingredienti città avís exemple assumpte opmerking let waarschuwing belangrijk
    fout voorbeeld onderwerp aan tijd plaats samenvatting probleem oplossing bron naam leeftijd
    adres telefoon prijs kleur stap ingrediënten merk merknad obs advarsel viktig feil eksempel emne
    fra til dato tid sted kilde navn alder pris farge trinn steg ingredienser bemærk fejl trin
    varning fel exempel ämne från till namn ålder källa uwaga ostrzeżenie ważne wskazówka błąd
    przykład temat od godzina miejsce źródło tytuł imię nazwisko wiek cena kolor krok składniki
    poznámka upozornění varování pozor chyba příklad předmět komu zdroj název jméno věk adresa
    suroviny ingredience postup megjegyzés figyelem figyelmeztetés fontos hiba példa tárgy feladó
    címzett dátum forrás cím név ár lépés hozzávalók pastaba dėmesio įspėjimas klaida pavyzdys tema
    nuo vardas kaina žingsnis not uyarı dikkat önemli hata örnek konu kimden kime tarih kaynak
    adı yaş fiyat adım malzemeler примечание внимание важно совет ошибка пример тема от кому дата
    время место итог результат проблема цель причина источник автор имя фамилия возраст адрес
    телефон цена цвет шаг глава ингредиенты город примітка увага помилка приклад від крок
    注意 注 备注 備註 提示 警告 错误 例如 例 主题 标题 日期 时间 地点 姓名 年龄 地址 电话 价格 步骤
    材料 说明 来源 作者 发件人 收件人 件名 日時 場所 名前 住所 電話 価格 手順 備考 差出人 宛先
    """.split()  # noqa: SIM905
)
"""A label that starts with one of these names no speaker."""

SALUTATIONS = frozenset(
    """
    querido querida estimado estimada apreciado apreciada hola benvolgut benvolguda caro cara
    prezado prezada gentile cher chère bonjour liebe lieber hallo beste kjære kære kära drogi
    droga szanowny szanowna milý milá kedves sevgili дорогой дорогая уважаемый уважаемая
    """.split()  # noqa: SIM905
)
"""Before a name, these open a letter to that person."""

CONVERSATIONAL = frozenset(
    """
    we hi hey hello thanks thx ok okay yes yeah yep sure lol bye sorry wir hallo danke nein nous
    salut bonjour merci oui hola gracias sí ciao grazie olá oi obrigado obrigada hoi hei hej takk
    tack cześć ahoj szia labas merhaba мы привет спасибо да нет
    """.split()  # noqa: SIM905
)
"""Besides the first and second persons, these show that a line is speech."""
