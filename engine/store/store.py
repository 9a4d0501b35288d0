"""A library's database, one attribute for each kind of thing that it holds."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged
from docgrove.engine.store import backup
from docgrove.engine.store import folder as folders
from docgrove.engine.store import format as formats
from docgrove.engine.store.database import Database, Settings
from docgrove.engine.store.documents import Documents
from docgrove.engine.store.edits import Edits
from docgrove.engine.store.files import Files
from docgrove.engine.store.identities import Identities
from docgrove.engine.store.locations import Locations
from docgrove.engine.store.moves import Moves
from docgrove.engine.store.sources import Sources
from docgrove.engine.store.topics import Topics

P = ParamSpec("P")
T = TypeVar("T")


class Store:
    """Usable from any thread. With no folder it is private, and gone once it is closed."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folders.prepare(folder)
        if self._folder:
            read_only = not folders.is_writable(self._folder)
            self.db = Database(self._folder / folders.DATABASE, read_only=read_only)
        else:
            self.db = Database(None)
        self.settings = Settings(self.db)
        self.sources = Sources(self.db)
        self.files = Files(self.db)
        self.documents = Documents(self.db)
        self.identities = Identities(self.db, self.settings)
        self.locations = Locations(self.db, self.settings)
        self.topics = Topics(self.db, self.settings)
        self.edits = Edits(self.db)
        self.moves = Moves(self.db)
        try:
            # A damaged library still opens, so that it can be repaired.
            with suppress(LibraryDamaged):
                self._make_current()
        except BaseException:
            self.close()
            raise

    @property
    def folder(self) -> Path:
        if not self._folder:
            raise ValueError("This store has no folder")
        return self._folder

    @property
    def damaged(self) -> bool:
        return bool(self.db.damage_flag and self.db.damage_flag.exists())

    def require_sound(self) -> None:
        if self.damaged:
            raise LibraryDamaged

    def require_writable(self) -> None:
        if self.db.read_only:
            raise DocgroveError("The library is read-only, so it cannot be changed.")

    def job(
        self, function: Callable[Concatenate["Store", P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Callable[[], T]:
        """That call, for a worker to make with a connection of its own."""
        return partial(_call_on_store, self.folder, function, *args, **kwargs)

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _make_current(self) -> None:
        if not self._folder:
            formats.create(self.db)
        elif formats.stored_version(self.db) > formats.current_version():
            formats.migrate(self.db)
        elif formats.stored_version(self.db) < formats.current_version():
            self.require_writable()
            with folders.turn(self._folder, "format"):
                if formats.stored_version(self.db):
                    formats.migrate(self.db)
                    return
                if backup.exists(self._folder) and self.db.damage_flag:
                    # The database was deleted or emptied, but there are edits to bring back.
                    self.db.damage_flag.touch()
                formats.create(self.db)


def _call_on_store(
    folder: Path, function: Callable[Concatenate[Store, P], T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    with Store(folder) as store:
        return function(store, *args, **kwargs)
