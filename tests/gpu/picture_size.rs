//! What a picture shows does not depend on its size.
