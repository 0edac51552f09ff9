-- A store as format 1 wrote it. Every later release must read it, so it is never changed.
PRAGMA application_id = 1465152372;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE games (id INTEGER PRIMARY KEY, source TEXT, settings TEXT, url TEXT, title TEXT, engine TEXT,
            per_page INTEGER, date_order TEXT, last_page INTEGER, tail TEXT, changes INTEGER, read_at TEXT,
            checked_at TEXT, checked_through TEXT);
INSERT INTO "games" VALUES(1,'https://forum.example/threads/tarnwick.41/','43a7d291eeed50a17d9896445a02ec21','https://forum.example/threads/tarnwick.41/','Wolves of Tarnwick','xenforo2',NULL,NULL,1,'bd132b5bb990eebc6961360f8619a788',1,'2027-01-02T08:06:00Z','2027-01-02T08:06:00Z','708');
CREATE TABLE outbox (id INTEGER PRIMARY KEY, destination TEXT, body TEXT, needs_ruling INTEGER);
CREATE TABLE pages (number INTEGER PRIMARY KEY, posts TEXT, last_post INTEGER);
INSERT INTO "pages" VALUES(1,'702#1 706#2 708#3 ',3);
CREATE TABLE pins (key TEXT, number INTEGER, mention TEXT PRIMARY KEY, post_id TEXT);
INSERT INTO "pins" VALUES('rulings',4,'9798957753f15cdeca76bbd3ca035894','708');
CREATE TABLE posts (
            id INTEGER PRIMARY KEY,
            game_id INTEGER NOT NULL REFERENCES games (id),
            post_id TEXT NOT NULL, -- the forum's own
            position INTEGER NOT NULL, -- from 0, deleted posts included
            number INTEGER NOT NULL, -- as the forum last showed it
            author TEXT NOT NULL,
            time TEXT, -- ISO 8601, UTC
            html TEXT NOT NULL, -- the latest text
            edited INTEGER NOT NULL, -- it bears an edit note
            edited_at TEXT,
            deleted INTEGER NOT NULL,
            url TEXT,
            local_time TEXT, -- as displayed, where no zone is known
            earliest TEXT, -- with latest: the span that an inexact time lies in
            latest TEXT,
            UNIQUE (game_id, post_id)
        );
INSERT INTO "posts" VALUES(1,1,'702',0,1,'Moth','2025-05-01T08:00:01+00:00','<b>Day 1</b>',0,NULL,0,'https://forum.example/threads/tarnwick.41/post-702',NULL,NULL,NULL);
INSERT INTO "posts" VALUES(2,1,'704',1,2,'Ada','2025-05-01T08:00:02+00:00','<b>Vote Bram</b>',0,NULL,1,'https://forum.example/threads/tarnwick.41/post-704',NULL,NULL,NULL);
INSERT INTO "posts" VALUES(3,1,'706',2,2,'Cleo','2025-05-01T08:00:03+00:00','<b>Vote Ada</b>',1,'2025-05-01T08:00:05+00:00',0,'https://forum.example/threads/tarnwick.41/post-706',NULL,NULL,NULL);
INSERT INTO "posts" VALUES(4,1,'708',3,3,'Dov','2025-05-01T08:00:04+00:00','<b>Vote Bram</b>',0,NULL,0,'https://forum.example/threads/tarnwick.41/post-708',NULL,NULL,NULL);
CREATE TABLE replies (id INTEGER PRIMARY KEY, reference TEXT, day INTEGER, final INTEGER, tally TEXT,
            after_post INTEGER, at TEXT, state TEXT);
CREATE TABLE revisions (
            post INTEGER NOT NULL REFERENCES posts (id),
            revision INTEGER NOT NULL, -- from 1, the oldest; the latest text is in posts
            html TEXT NOT NULL,
            seen TEXT,
            edited INTEGER NOT NULL,
            PRIMARY KEY (post, revision)
        );
INSERT INTO "revisions" VALUES(3,1,'<b>Vote Bram</b>','2027-01-02T08:06:00+00:00',0);
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT);
INSERT INTO "state" VALUES('replies from','');
INSERT INTO "state" VALUES('handled','d774628e09bcc3081235592f474af66b');
INSERT INTO "state" VALUES('alarm','');
CREATE TABLE told (key TEXT PRIMARY KEY, value TEXT);
INSERT INTO "told" VALUES('1 deadline','None');
INSERT INTO "told" VALUES('1 vote 970e26d9312a7263254953186b050f2a','Bram');
INSERT INTO "told" VALUES('1 vote e36285d9874ef903037f825b7e13c212','Bram');
INSERT INTO "told" VALUES('1 vote 02db80562139f9119f4b1d074db2ed9c','Esme');
INSERT INTO "told" VALUES('1 result','');
INSERT INTO "told" VALUES('1 totals','eca81bb91b2fadb0943defa15dbc81f6');
INSERT INTO "told" VALUES('1 flag 2d826ab5dc21a3d9b88867cdd812a2c9 1','');
INSERT INTO "told" VALUES('1 flag 1e67d17590c2b39a70c42f64a6806120 1','007011276bd9979c714c28682795a9dd');
CREATE INDEX "idx_posts_game_id_position"
    ON "posts" ("game_id", "position");
COMMIT;
