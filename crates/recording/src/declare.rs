//! The macros with which `events.rs` declares what is stored. They expect the traits and types
//! of `stored.rs` and `constants.rs` in scope.

macro_rules! structure {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty = $stored_field:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl Structure for $name {
            fn fields() -> Vec<jfr::Field> {
                vec![$(<$type as Stored>::field($stored_field)),*]
            }

            fn put_fields<'a>(&'a self, out: &mut jfr::Encoder, sink: &mut Sink<'a>) {
                $(Stored::put(&self.$field, out, sink);)*
            }

            fn from_fields(
                mut fields: jfr::Object<'_>,
                source: &mut Source<'_>,
            ) -> jfr::Result<Self> {
                Ok($name {
                    $($field: Stored::get(fields.take($stored_field), source)?,)*
                })
            }
        }
    };
}

macro_rules! events {
    ($($(#[$meta:meta])* $name:ident = $stored:literal { $($fields:tt)* })*) => {
        $(
            structure! { $(#[$meta])* $name { $($fields)* } }

            impl From<$name> for Event {
                fn from(event: $name) -> Event {
                    Event::$name(event)
                }
            }
        )*

        /// Any of the events.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Event {
            $(#[doc = concat!("See [`", stringify!($name), "`].")] $name($name),)*
        }

        impl Event {
            /// The name and the fields of each type of event.
            pub(crate) fn types() -> Vec<(&'static str, Vec<jfr::Field>)> {
                vec![$(($stored, <$name as Structure>::fields())),*]
            }

            pub(crate) fn type_name(&self) -> &'static str {
                match self {
                    $(Event::$name(_) => $stored,)*
                }
            }

            pub(crate) fn put_fields<'a>(
                &'a self,
                out: &mut jfr::Encoder,
                sink: &mut Sink<'a>,
            ) {
                match self {
                    $(Event::$name(event) => Structure::put_fields(event, out, sink),)*
                }
            }

            /// `None` for a type of event that this version does not know.
            pub(crate) fn from_fields(
                fields: jfr::Object<'_>,
                source: &mut Source<'_>,
            ) -> jfr::Result<Option<Event>> {
                Ok(Some(match fields.type_name() {
                    $($stored => Event::$name(Structure::from_fields(fields, source)?),)*
                    _ => return Ok(None),
                }))
            }
        }
    };
}

macro_rules! choices {
    ($($(#[$meta:meta])* $name:ident {
        $($(#[$choice_meta:meta])* $choice:ident = $text:literal,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$choice_meta])* $choice,)*
        }

        impl $name {
            /// The words that stand for it, in a recording and for people.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$choice => $text,)*
                }
            }
        }

        impl Stored for $name {
            fn field(name: &'static str) -> jfr::Field {
                <std::sync::Arc<str>>::field(name)
            }

            fn put<'a>(&'a self, out: &mut jfr::Encoder, sink: &mut Sink<'a>) {
                out.integer(sink.symbol(self.as_str()));
            }

            fn get(value: jfr::Value<'_>, source: &mut Source<'_>) -> jfr::Result<Self> {
                match &*<std::sync::Arc<str>>::get(value, source)? {
                    $($text => Ok(Self::$choice),)*
                    _ => Err(UNEXPECTED),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    )*};
}
