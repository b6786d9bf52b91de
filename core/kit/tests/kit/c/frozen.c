// A plugin as one could write it on the day that ABI 1 was frozen. NEVER EDIT THIS FILE.
//
// It has its own copy of the declarations, and every later release must load it. Its language has
// one sentence, `greet NAME WORD`, for a catalog that has two entities.

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { const char *data; size_t length; } Text;
typedef struct { size_t start, end; } Span;
typedef struct { uint32_t kind, index; } Token;
typedef struct {
    size_t size;
    Text text, message, request;
    const Span *words;
    size_t word_count;
    const Token *tokens;
    size_t token_count;
} Input;
typedef struct Reply {
    size_t size;
    void *object;
    void (*release)(void *);
    void (*write)(struct Reply *, const char *, size_t);
    void (*quote)(struct Reply *, const char *, size_t);
    void (*push)(struct Reply *, const Token *, size_t);
    void (*allow)(struct Reply *, uint32_t, const uint32_t *, size_t);
    void (*fail)(struct Reply *, uint32_t, const char *, size_t);
} Reply;
typedef void (*Method)(void *, const Input *, Reply *);
typedef struct {
    uint32_t version, size;
    Method create, open, lookup, bind, check, encode, allowed, render;
    Method hints, prompt, mark, names, fit, finish;
} Table;

enum { END, KEYWORD, ENTITY, WORD };
enum { OTHER, NOT_FOUND, LOCKED, INVALID, UNSUPPORTED, LIMIT, FAULT };

static const char SENTENCE[] = " greet world";
static atomic_int live_objects;

int frozen_live_objects(void) { return live_objects; }

static void put(Reply *reply, const char *text) { reply->write(reply, text, strlen(text)); }

static void refuse(Reply *reply, uint32_t kind, const char *text) {
    reply->fail(reply, kind, text, strlen(text));
}

static void release(void *object) {
    live_objects--;
    free(object);
}

static void make(Reply *reply, char tag) {
    live_objects++;
    reply->object = memset(malloc(1), tag, 1);
    reply->release = release;
}

static void expect(Reply *reply, void *object, char tag) {
    if (*(char *)object != tag) refuse(reply, FAULT, "got the wrong object");
}

// Stands for a JSON parser: each field that a plugin may read must still be sent.
static void expect_field(Reply *reply, Text message, const char *field) {
    if (!strstr(message.data, field)) refuse(reply, FAULT, field);
}

static void create(void *none, const Input *input, Reply *reply) {
    if (none || input->size < sizeof *input || reply->size < sizeof *reply) {
        refuse(reply, FAULT, "got structs that shrank");
    }
    make(reply, 'p');
    put(reply, "{\"name\": \"frozen\", \"language\": {\"name\": \"greetings\","
               " \"keywords\": [{\"text\": \"GREET\", \"gloss\": \"say hello\"}]}}");
}

static void open_source(void *plugin, const Input *input, Reply *reply) {
    expect(reply, plugin, 'p');
    make(reply, 's');
    unsigned kind;
    if (sscanf(input->text.data, "fail %u", &kind) == 1) refuse(reply, kind, "as asked");
    else if (strcmp(input->text.data, "here")) refuse(reply, NOT_FOUND, "it is not here");
    if (!strstr(input->message.data, "\"named\":{}")) refuse(reply, INVALID, "it has no options");
    const char *fields[] = {"\"limits\":{", "\"file_bytes\":", "\"decompressed_bytes\":",
                            "\"data_bytes\":", "\"nesting\":", "\"catalog_entities\":", "\"cache\":"};
    for (size_t at = 0; at < sizeof fields / sizeof *fields; at++) {
        expect_field(reply, input->message, fields[at]);
    }
    put(reply, "{\"language\": \"greetings\", \"warnings\": [\"w\"], \"properties\": {\"p\": \"q\"},"
               " \"entities\": [{\"name\": \"sky\", \"kind\": \"place\"},"
               " {\"name\": \"world\", \"kind\": \"planet\", \"parent\": 0, \"aliases\": [\"earth\"],"
               " \"links\": [{\"kind\": \"in\", \"target\": 0, \"group\": \"g\"}], \"tags\": [\"t\"],"
               " \"values\": [\"v\"], \"properties\": {\"p\": \"q\"}, \"description\": ");
    reply->quote(reply, "\"Łódź\"\n\0\\", 12);
    put(reply, "}]}");
}

static void quote_word(Reply *reply, const Input *input, size_t word) {
    Span span = input->words[word];
    reply->quote(reply, input->request.data + span.start, span.end - span.start);
}

static void lookup(void *source, const Input *input, Reply *reply) {
    expect(reply, source, 's');
    if (input->word_count < 2) return;
    put(reply, "[{\"entity\": 1, \"words\": {\"start\": 1, \"end\": 2}, \"likeness\": \"exact\", \"value\": ");
    quote_word(reply, input, 1);
    put(reply, "}]");
}

static void bind(void *plugin, const Input *input, Reply *reply) {
    expect(reply, plugin, 'p');
    const char *fields[] = {"\"language\":\"greetings\"", "\"entities\":[", "\"name\":\"world\"",
                            "\"kind\":\"planet\"", "\"parent\":0", "\"aliases\":[\"earth\"]",
                            "\"description\":", "\"links\":[", "\"target\":0", "\"group\":\"g\"",
                            "\"tags\":[\"t\"]", "\"values\":[\"v\"]", "\"properties\":{\"p\":\"q\"}"};
    for (size_t at = 0; at < sizeof fields / sizeof *fields; at++) {
        expect_field(reply, input->message, fields[at]);
    }
    make(reply, 'g');
    put(reply, "{\"text\": true}");
}

static void check(void *grammar, const Input *input, Reply *reply) {
    expect(reply, grammar, 'g');
    if (strcmp(input->text.data, SENTENCE + 1)) refuse(reply, INVALID, "that is no greeting");
}

static void encode(void *grammar, const Input *input, Reply *reply) {
    check(grammar, input, reply);
    reply->push(reply, (Token[]){{KEYWORD, 0}, {ENTITY, 1}, {WORD, 0}}, 3);
}

static void allowed(void *grammar, const Input *input, Reply *reply) {
    expect(reply, grammar, 'g');
    switch (input->token_count ? input->tokens[input->token_count - 1].kind : END) {
    case END: reply->push(reply, &(Token){KEYWORD, 0}, 1); break;
    case KEYWORD: reply->allow(reply, ENTITY, (uint32_t[]){1u << 1, 0}, 2); break;
    case ENTITY: reply->allow(reply, WORD, &(uint32_t){1}, 1); break;
    case WORD: reply->push(reply, &(Token){END, 0}, 1); break;
    }
}

static void render(void *grammar, const Input *input, Reply *reply) {
    expect(reply, grammar, 'g');
    put(reply, "{\"code\": \"greet world\", \"entities\": [1], \"doubts\": {\"d\": 2},"
               " \"unused\": [{\"start\": 0, \"end\": 1}], \"warnings\": [");
    quote_word(reply, input, input->token_count ? input->tokens[2].index : 0);
    put(reply, "]}");
}

static void hints(void *grammar, const Input *input, Reply *reply) {
    expect(reply, grammar, 'g');
    const char *fields[] = {"\"values\":[", "\"entity\":1", "\"words\":{", "\"start\":1", "\"end\":2",
                            "\"value\":", "\"likeness\":\"exact\"", "\"place\":"};
    for (size_t at = 0; input->message.length && at < sizeof fields / sizeof *fields; at++) {
        expect_field(reply, input->message, fields[at]);
    }
    put(reply, "[{\"entity\": 1, \"weight\": 0.5, \"tags\": [\"near\"]}]");
}

static void prompt(void *grammar, const Input *input, Reply *reply) {
    expect(reply, grammar, 'g');
    put(reply, input->text.data);
    for (size_t at = 0; at < input->token_count; at++) {
        if (input->tokens[at].kind == ENTITY) put(reply, input->tokens[at].index ? " world" : " sky");
    }
    put(reply, ": ");
    put(reply, input->request.data);
}

static void mark(void *grammar, const Input *input, Reply *reply) {
    check(grammar, input, reply);
    put(reply, "{\"draft\": \" greet world\","
               " \"mentions\": [{\"entity\": 1, \"bytes\": {\"start\": 7, \"end\": 12}}]}");
}

static void names(void *grammar, const Input *input, Reply *reply) {
    expect(reply, grammar, 'g');
    if (!strcmp(input->text.data, " greet ")) reply->push(reply, &(Token){ENTITY, 1}, 1);
}

static void fit(void *grammar, const Input *input, Reply *reply) {
    expect(reply, grammar, 'g');
    if (!strcmp(input->text.data, " greet world\n")) put(reply, "{\"ends\": 12}");
    else put(reply, strncmp(input->text.data, SENTENCE, input->text.length) ? "\"dead\"" : "\"open\"");
}

static void finish(void *grammar, const Input *input, Reply *reply) {
    if (strcmp(input->text.data, SENTENCE)) refuse(reply, INVALID, "that is no greeting");
    else render(grammar, input, reply);
}

const Table *namebound_plugin(void) {
    static const Table table = {1, sizeof table, create, open_source, lookup, bind, check, encode,
                                allowed, render, hints, prompt, mark, names, fit, finish};
    return &table;
}
