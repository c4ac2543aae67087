//! Describes values as a rule reads them, for checking rules and for the reference of facts.

/// Gives a type the JSON Schema of the type that it is read as: a `Seen<T>` as `T`, say, or a
/// version as a string.
macro_rules! read_as {
    ($type:ty => $read:ty $(, where $parameter:ident)?) => {
        impl$(<$parameter: schemars::JsonSchema>)? schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                <$read>::schema_name()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                generator.subschema_for::<$read>()
            }
        }
    };
}

pub(crate) use read_as;

read_as!(super::Seen<T> => T, where T);
read_as!(super::Fact<T> => T, where T);
read_as!(super::ArtifactKind => String);
read_as!(super::Span => String);
read_as!(super::Timestamp => String);
read_as!(super::Version => String);
